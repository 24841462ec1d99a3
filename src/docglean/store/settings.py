"""A collection's `settings.yaml`."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from docglean.readers.limits import SECONDS_PER_FILE
from docglean.templates.loading import load_yaml
from docglean.templates.user_files import optional_file

FILE_NAME = "settings.yaml"

DEFAULT_TEXT = f"""\
# The settings of this collection. Remove the # before a line to change one.

# Search covers the text layer of every page, and the scanned pages that extraction read.
# With "all", every page is read, by OCR if need be.
# search_pages: read

# A file that takes more seconds or megabytes than this becomes a failed record.
# seconds_per_file: {SECONDS_PER_FILE}
# megabytes_per_worker: 4096

# For `docglean serve` and its OAI-PMH provider.
# repository_name: Technical reports
# repository_url: https://reports.example.org
# repository_identifier: reports.example.org
# admin_email: library@example.org
# stylesheet: site.css
# publish_originals: no
# publish: {{minutes: all, permit: [site, date]}}
"""


class Settings(Struct, kw_only=True, frozen=True):
    """What a user can set for a collection."""

    search_pages: Literal["read", "all"] = "read"
    seconds_per_file: Annotated[int, Meta(gt=0)] = SECONDS_PER_FILE
    megabytes_per_worker: Annotated[int, Meta(gt=0)] = 4096
    repository_name: str = ""
    repository_url: str = ""
    repository_identifier: str = ""
    admin_email: str = ""
    stylesheet: str = ""
    """A CSS or XSLT file, relative to the collection."""
    publish_originals: bool = False
    publish: dict[str, list[str]] = {}
    """By group, the fields that a public server shows beside the catalogue records of reports; `all` for every one."""


def load_settings(collection: Path) -> Settings:
    path = optional_file(collection / FILE_NAME)
    return load_yaml(path, Settings) if path else Settings()
