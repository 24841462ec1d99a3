"""From a document and templates to a record."""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from docglean.extract.extractor import Extractor

__all__ = ["Extractor"]


class _Callable(ModuleType):
    """The public `docglean.extract(...)` has this package's name, and importing a package binds its name."""

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return import_module("docglean.operations.extraction").extract(*arguments, **options)


sys.modules[__name__].__class__ = _Callable


def __getattr__(name: str) -> Any:
    """Those who want only the value types do not wait for the engines to load."""
    if name != "Extractor":
        raise AttributeError(name)
    from docglean.extract.extractor import Extractor

    return Extractor
