"""From a document and templates to a record."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from docglean.extract.extractor import Extractor

__all__ = ["Extractor"]


def __getattr__(name: str) -> Any:
    """Those who want only the value types do not wait for the engines to load."""
    if name != "Extractor":
        raise AttributeError(name)
    from docglean.extract.extractor import Extractor

    return Extractor
