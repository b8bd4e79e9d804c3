"""The errors that reach users, and the exit codes."""

PASSED, BLOCKED, COULD_NOT_RUN, INCOMPLETE = range(4)


class RevsynthError(Exception):
    """The work could not be done. The message names what was at fault and why."""


class NotPermittedError(RevsynthError):
    """An outside service refuses the user's token, so a front end may offer another way."""
