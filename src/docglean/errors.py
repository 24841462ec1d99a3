"""The exceptions that docglean raises on purpose."""

from typing import Literal

FailureKind = Literal["encrypted", "empty", "damaged", "unsupported", "too-large", "timeout", "unreachable"]


class DocgleanError(Exception):
    """A fault that the user can mend. Its message names the file, the cause and the remedy; a command exits with 2."""


class ReadError(DocgleanError):
    """One document cannot be read. A harvest keeps it as a failed record and goes on."""

    def __init__(self, kind: FailureKind, message: str) -> None:
        super().__init__(kind, message)
        self.kind: FailureKind = kind
        self.message = message

    def __str__(self) -> str:
        return self.message


class TemplateError(DocgleanError):
    """A template, or another file that the user wrote, is wrong."""


class CollectionError(DocgleanError):
    """A collection is missing, busy or of a newer version, or lacks what was asked of it."""


class MissingExtraError(DocgleanError):
    """A feature needs an optional dependency that is not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)

    def __str__(self) -> str:
        from importlib.metadata import requires  # slow to load, and every command loads this module

        feature, extra = self.args
        needed = [line.partition(";")[0] for line in requires("docglean") or () if line.endswith(f"== '{extra}'")]
        return f'{feature} needs the "{extra}" extra; run: pip install ' + " ".join(f'"{n.strip()}"' for n in needed)
