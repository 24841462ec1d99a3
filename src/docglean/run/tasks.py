"""What a worker does. Each task takes plain data and gives plain data, and writes nothing but the cache."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import msgspec

from docglean import learn
from docglean.document import Document
from docglean.errors import ReadError
from docglean.extract import Extractor
from docglean.extract.domain import conform
from docglean.record import Record
from docglean.run.messages import Brief, Grouping, Learned, Outcome, Sample, failed
from docglean.store.cache import DocumentCache
from docglean.store.ledger import File
from docglean.store.originals import read_unchanged
from docglean.templates.files import builtin_templates, dump_template, parse_template, with_builtins
from docglean.templates.model import Template

_CLOSE_FIT = 0.8
_encode = msgspec.msgpack.Encoder().encode
_decode_sketch = msgspec.msgpack.Decoder(learn.Sketch).decode


class _Templates:
    """A pass's templates, compiled."""

    def __init__(self, encoded: bytes) -> None:
        own = msgspec.msgpack.decode(encoded, type=list[Template])
        self.extractor = Extractor(with_builtins(own))
        self._usual = {template.name: _usual_fields(template) for template in own}

    def fits_loosely(self, record: Record) -> bool:
        """Whether a document lacks so many of its learned template's usual fields that it may be a look-alike."""
        usual = self._usual.get(record.group or "", frozenset())
        return len(usual & record.fields.keys()) < _CLOSE_FIT * len(usual)


def _usual_fields(template: Template) -> frozenset[str]:
    labels = set(template.match.labels)
    # A rare field is left out of a record where it is empty.
    return frozenset(name for name, field in template.fields.items() if labels & {*field.label} and not field.rare)


_compiled = lru_cache(maxsize=1)(_Templates)


@lru_cache(maxsize=1)
def _cache(collection: str) -> DocumentCache:
    return DocumentCache(Path(collection))


@contextmanager
def _opened(collection: str, file: File) -> Iterator[Document]:
    with _cache(collection).opened(file.digest, lambda: read_unchanged(file.location, file.digest)) as document:
        yield document


def extract(brief: Brief, file: File) -> bytes:
    """A file's Outcome, encoded, which crosses a pipe several times faster than a pickle."""
    templates = _compiled(brief.templates)
    try:
        with _opened(brief.collection, file) as document:
            record = _record(templates.extractor, brief, document, file)
            is_open = not (brief.final or file.pinned or file.member)
            if record and is_open and record.group in brief.anchored and templates.fits_loosely(record):
                record = None  # grouping decides
            if record and brief.domain:
                record = conform(record, brief.domain)
            outcome = Outcome(record)
            if record is None or record.group is None:
                outcome.sketch = _encode(learn.sketch(document))
            if record:
                record.id = file.id
                outcome.text = document.text() if brief.all_pages else document.text_layer()
            return _encode(outcome)
    except Exception as error:  # one file never stops a run, even if the fault is ours
        return _encode(Outcome(failed(file, _as_read_error(error))))


def _record(extractor: Extractor, brief: Brief, document: Document, file: File) -> Record | None:
    if file.member and not file.pinned and brief.written_by_hand:
        record = extractor.extract(document, file.path, final=False)
        if record and record.template in brief.written_by_hand:
            return record
    return extractor.extract(document, file.path, force=file.pinned or file.member, final=brief.final)


def _as_read_error(error: Exception) -> ReadError:
    if isinstance(error, ReadError):
        return error
    if isinstance(error, ImportError):
        # Of this kind, so that the file is tried again once the installation is mended.
        return ReadError("unreachable", f"a library cannot be loaded ({error}); install docglean again")
    if isinstance(error, MemoryError):
        return ReadError("too-large", "reading it took more memory than there is")
    return ReadError("damaged", f"docglean could not process it ({type(error).__name__}: {error})")


def group(sketches: dict[str, bytes]) -> Grouping:
    groups = learn.group({digest: _decode_sketch(sketch) for digest, sketch in sketches.items()})
    ordered = sorted(map(sorted, groups), key=lambda digests: (-len(digests), digests))
    return Grouping(ordered, learn.SAMPLE, [template.name for template in builtin_templates()])


def learn_template(collection: str, taken: list[str], sample: Sample) -> Learned | ReadError | None:
    """The template of a new group, or a known one with new labels. None if the sample shows nothing new."""
    try:
        with ExitStack() as stack:
            documents = []
            for file in sample.files[: learn.SAMPLE]:
                with suppress(ReadError):  # an earlier harvest's file may be out of reach today
                    documents.append(stack.enter_context(_opened(collection, file)))
            if not documents:
                return None
            template = learn.extend(sample.known, documents) if sample.known else learn.learn(documents, taken)
        return None if template is None or template == sample.known else _written(template)
    except Exception as error:  # the group's documents still get what their own structure shows
        return _as_read_error(error)


def _written(template: Template) -> Learned:
    """A template's text, and the template read back from it, so that extraction uses only what the file says."""
    text = dump_template(template)
    return Learned(parse_template(text, template.name, "learned"), text)
