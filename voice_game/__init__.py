"""An offline, hands-free referee for the party game Codenames."""
