"""The one error type that reaches users."""


class RevsynthError(Exception):
    """The work could not be done. The message names what was at fault and why."""
