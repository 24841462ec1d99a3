"""Several files as one ZIP archive."""

import zipfile
from collections.abc import Iterable
from typing import BinaryIO

Files = Iterable[tuple[str, bytes]]
"""Contents by relative path. Writers make these paths from `safe_stem`, never from a document's text."""


def write_zip(files: Files, out: BinaryIO) -> None:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files:
            archive.writestr(name, content)
