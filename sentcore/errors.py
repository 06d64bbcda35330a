"""Errors that the user can put right. The command line prints them without a traceback."""


class SentcoreError(Exception):
    exit_code = 1


class UsageError(SentcoreError, ValueError):
    """A wrong option, or a missing path, column or model."""

    exit_code = 2
