"""Why a run stopped. The exit codes are part of the command line's contract."""

from sentcore.errors import SentcoreError


class RunFailedError(SentcoreError):
    """Spark or the store failed. The same command can be run again."""

    exit_code = 1


class BadInputError(SentcoreError):
    """The input holds no text, or too much that cannot be read."""

    exit_code = 3


class RefusedError(SentcoreError):
    """The run would drop published documents, or mix two models or settings in one batch."""

    exit_code = 4


class BusyError(SentcoreError):
    """Another run holds the batch."""

    exit_code = 5
