"""What a task may take, and the fault of one that does not come back."""

from typing import NamedTuple

from docglean.errors import ReadError


class Limits(NamedTuple):
    """What one task may take."""

    seconds: float
    megabytes: int


class LostError(ReadError):
    """A task's worker crashed, or was stopped for passing a limit."""
