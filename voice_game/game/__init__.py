"""The rules of the game. Only `key` knows anything that the table does not."""
