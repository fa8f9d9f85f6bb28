"""The pages in the browser. `table_view` is what everyone sees; only `key_view` touches the secret."""
