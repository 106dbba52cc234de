"""The error that users are meant to read."""


class RockdashError(Exception):
    """Something the user can put right. The message is plain text: what, where, and the remedy."""
