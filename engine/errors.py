"""Failures whose message is a plain sentence meant for the user."""


class RoomsmithError(Exception):
    """Base of every expected failure."""


class InputError(RoomsmithError, ValueError):
    """A file or value is unusable. Commands exit with 2."""


class CannotFurnishError(RoomsmithError):
    """The request is well formed but cannot be met. Commands exit with 1."""


class CancelledError(RoomsmithError):
    """The caller no longer wants the result."""
