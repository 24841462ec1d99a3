"""A user's XSLT 1.0 stylesheet, run without the network or the file system."""

from __future__ import annotations

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from lxml import etree

from docglean.errors import TemplateError


class _Neighbours(etree.Resolver):
    """Lets a stylesheet include those in and below its folder. libxslt's access control does not cover includes."""

    def __init__(self, stylesheet: Path) -> None:
        super().__init__()
        self.stylesheet = stylesheet

    def resolve(self, url: str, public_id: str, context: object) -> Any:  # type: ignore[override]
        parts = urlsplit(url)
        path = Path(url2pathname(parts.path))
        folder = self.stylesheet.resolve().parent
        if parts.scheme != "file" or parts.netloc or not path.resolve().is_relative_to(folder) or not path.is_file():
            raise TemplateError(f"{self.stylesheet}: cannot load {url}; only files in its own folder can be included")
        return self.resolve_string(path.read_bytes(), context, base_url=url)


class Stylesheet:
    def __init__(self, path: Path) -> None:
        self.path = path
        parser = etree.XMLParser(resolve_entities="internal", no_network=True)  # type: ignore[arg-type]
        parser.resolvers.add(_Neighbours(path))
        try:
            source = etree.fromstring(path.read_bytes(), parser, base_url=path.resolve().as_uri())
            # The EXSLT regular expressions are Python's, which can be made to run for ever.
            nothing = etree.XSLTAccessControl.DENY_ALL  # type: ignore[attr-defined]
            self._transform = etree.XSLT(source, access_control=nothing, regexp=False)
        except OSError as error:
            raise TemplateError(f"{path}: cannot be read ({error.strerror})") from error
        except etree.XMLSyntaxError as error:
            raise TemplateError(f"{path}:{error.lineno}: not well-formed XML: {error.msg}") from error
        except etree.XSLTError as error:
            raise TemplateError(f"{path}: not an XSLT 1.0 stylesheet: {error}") from error

    def apply(self, document: etree._Element | etree._ElementTree) -> bytes:
        """The result, serialised as the stylesheet's `xsl:output` says."""
        try:
            return bytes(self._transform(document))
        except etree.XSLTError as error:
            denied = " (a stylesheet can read or write no file or URL)" * ("denied" in str(error))
            raise TemplateError(f"{self.path}: {error}{denied}") from error
