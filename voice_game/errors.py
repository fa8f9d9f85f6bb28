"""Errors that are meant for the user's eyes."""


class UserError(Exception):
    """Something that the user can mend. The message names the cause and the cure, and never holds the key."""
