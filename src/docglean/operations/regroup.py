"""Renaming, merging and splitting groups, and renaming and dropping fields, as lasting edits of templates."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack, suppress

from msgspec.structs import replace

from docglean import learn
from docglean.document import Document
from docglean.errors import CollectionError, ReadError
from docglean.extract.catalogue.naming import name_in
from docglean.operations.choice import NO_GROUP
from docglean.operations.corrections.naming import column_labels, field_meant, new_name, rule_name
from docglean.operations.harvest import refresh
from docglean.operations.history import forget, write_edit
from docglean.operations.template_edits import Source, source_of
from docglean.record import Record
from docglean.store import Filter, Store
from docglean.templates.domain import FILE_NAME, load_domain
from docglean.templates.editing import edited
from docglean.templates.files import builtin_templates, dump_template
from docglean.templates.model import Template
from docglean.templates.reshaping import merged, with_field_renamed, without_field
from docglean.text import letters, squeeze
from docglean.wording import suggestion

NO_MARK = "replace this with a text that only this group prints"
"""Stands in `match.text` of a split-off template that nothing tells from its parent, so that it claims no new file."""
_MARKS = 2
_SHORTEST_MARK = 6


def rename_group(store: Store, old: str, new: str) -> None:
    """Give a group, its template and that template's file a new name."""
    store.require_original()
    source, new = source_of(store, old), _free_name(store, new)
    _check_domain(store, old, new)
    text = edited(source.text, str(source.path), replace(source.template, name=new))
    if source.is_written:
        store.templates.write(source.path, text)
        source.path.rename(store.templates.free_path(new))
    else:
        # The built-in template is still there, but the user's copy outranks it.
        store.templates.write(store.templates.free_path(new), text)
        store.pin(_ids(store, old), new)
    _finish(store)


def merge_groups(store: Store, target: str, others: Sequence[str]) -> None:
    """Put the records of other groups into one, whose template gains their labels and fields."""
    store.require_original()
    source = source_of(store, target)
    sources = [source_of(store, other) for other in dict.fromkeys(others)]
    template, renames = source.template, {}
    for other in sources:
        name = other.template.name
        if name == target:
            raise CollectionError(f'"{target}" cannot be merged with itself; name another group')
        if other.template.match.page != template.match.page:
            raise CollectionError(
                f'"{target}" and "{name}" have different kinds of template, so they cannot be merged; '
                f"to give them the same columns, name the fields in {FILE_NAME}"
            )
        _check_domain(store, name, target)
        template, renames[name] = merged(template, other.template)
    edit = source.changed_to(template)
    with store.transaction():
        for name, fields in renames.items():
            for old, new in fields.items():
                store.corrections.rename(name, old, new)
        store.pin([each for name in (target, *renames) for each in _ids(store, name)], target)
        write_edit(store, edit)
        for other in sources:
            if other.is_written:
                other.path.unlink()
    _finish(store)


def move_records(store: Store, group: str, record_ids: Sequence[str]) -> None:
    """Put records into a group for good, whatever the templates' matches say."""
    store.require_original()
    source_of(store, group)
    store.pin([record.id for record in _readable(store, record_ids)], group)
    _finish(store)


def split_group(store: Store, name: str, record_ids: Sequence[str]) -> bool:
    """Make a new group of some records. Returns whether later files can be recognised as belonging to it.

    Records of one group keep their columns. For any other choice, a template is learned.
    """
    store.require_original()
    name, records = _free_name(store, name), _readable(store, record_ids)
    parent, *more = {record.group for record in records}
    with ExitStack() as stack:
        documents = _documents(store, stack, records)
        if parent and not more:
            source = source_of(store, parent)
            rest = [
                record for record in store.records(Filter(groups=[parent]), order="id") if record.id not in record_ids
            ]
            if not rest:
                raise CollectionError(f'these are all the files of "{parent}"; use: docglean group rename')
            marks = _marks(documents, _documents(store, stack, rest))
            match = replace(source.template.match, text=[*source.template.match.text, *(marks or [NO_MARK])])
            text = edited(source.text, str(source.path), replace(source.template, name=name, match=match))
        elif learned := documents and learn.learn(documents, ()):
            marks, text = learned.match.labels or [name], dump_template(replace(learned, name=name))
        else:
            raise CollectionError(
                "these files share too few labels to learn a template from; choose more, or write one"
            )
    with store.transaction():
        store.pin([record.id for record in records], name)
        if parent and not more:
            # Only a sample was searched for the new template's marks.
            store.pin([record.id for record in rest], parent)
        store.templates.write(store.templates.free_path(name), text)
    _finish(store)
    return bool(marks)


def rename_field(store: Store, group: str, old: str, new: str) -> str:
    """Rename a group's field, with its corrections. Returns the name as it is written."""
    source, field, name = _field(store, group, old)
    new = new_name(new)
    domain = load_domain(store.folder)
    if domain and field in domain.for_group(group):
        raise CollectionError(f'"{field}" has its name from {store.folder / FILE_NAME}; rename it there')
    if new in column_labels(store, group) or new in source.template.fields:
        raise CollectionError(f'"{group}" already has a field "{new}"; choose another name, or drop that field first')
    with store.transaction():
        edit = source.changed_to(with_field_renamed(source.template, name, new), (name, new)) if name else None
        wanted = domain.sources(group, {new: []}) if domain else {}
        store.corrections.rename(group, field, next((each for each in wanted if wanted[each]), new))
        if edit:
            write_edit(store, edit)
    _finish(store)
    return new


def drop_field(store: Store, group: str, field: str) -> None:
    """Remove a group's field, with its corrections."""
    source, field, name = _field(store, group, field)
    with store.transaction():
        edit = source.changed_to(without_field(source.template, name)) if name else None
        store.corrections.rename(group, field, None)
        if edit:
            write_edit(store, edit)
    _finish(store)


def _field(store: Store, group: str, typed: str) -> tuple[Source, str, str]:
    """A group's template, and a field's name in the records and in it (none if only corrections have it)."""
    store.require_original()
    refresh(store)
    source = source_of(store, group)
    template: Template = source.template
    labels = {name: next(iter(rule.label), "") for name, rule in template.fields.items()}
    columns = column_labels(store, group)
    if (field := field_meant(typed, columns) or field_meant(typed, labels)) is None:
        raise CollectionError(f'"{group}" has no field "{typed}"; {suggestion(typed, columns or labels)}')
    name = rule_name(template, Record(path="", group=group), field, load_domain(store.folder))
    name = name_in(template, name, columns) if name == field else name
    if name in template.fields:
        return source, field, name
    if any(field in store.corrections.extracted(each).fields for each in _ids(store, group)):
        raise CollectionError(
            f'"{field}" is not from the template of "{group}" but from the reading of covers and forms, '
            f"or is required; rename it or leave it out in {store.folder / FILE_NAME}"
        )
    return source, field, ""


def _free_name(store: Store, typed: str) -> str:
    name = squeeze(typed)
    if not letters(name) or name.lower() == NO_GROUP:
        raise CollectionError(f'"{typed}" cannot name a group; choose another name')
    if name in store.templates.files() or any(template.name == name for template in builtin_templates()):
        raise CollectionError(f'there is already a template "{name}"; choose another name, or merge or move into it')
    return name


def _check_domain(store: Store, old: str, new: str) -> None:
    """Records that change their group's name must not silently lose their wanted fields."""
    domain = load_domain(store.folder)
    for name, wanted in domain.fields.items() if domain else ():
        if old in wanted.groups and new not in wanted.groups:
            raise CollectionError(f'{store.folder / FILE_NAME}: first add "{new}" to the groups of the field "{name}"')


def _ids(store: Store, group: str) -> list[str]:
    return [record.id for record in store.records(Filter(groups=[group]))]


def _readable(store: Store, record_ids: Sequence[str]) -> list[Record]:
    records = [store.corrections.extracted(each) for each in sorted(set(record_ids))]
    if not records:
        raise CollectionError("name at least one file")
    if failed := next((record for record in records if record.error), None):
        raise CollectionError(f"{failed.path} could not be read, so it can be in no group")
    return records


def _documents(store: Store, stack: ExitStack, records: list[Record]) -> list[Document]:
    documents = []
    for record in records[: learn.SAMPLE]:
        with suppress(ReadError):
            documents.append(stack.enter_context(store.document(record.id)))
    return documents


def _marks(documents: list[Document], others: list[Document]) -> list[str]:
    """Texts that open all of some documents and none of the others. One document cannot show what is its kind's."""
    if len(documents) < 2:
        return []
    opening = [[p.text for p in document.page(1).paragraphs()] for document in documents]
    ours = [letters(" ".join(texts)) for texts in opening]
    theirs = [letters(other.text_read()) for other in others]
    labels = [label for label, count in learn.markers(documents) if count == len(documents)]
    marks = [
        squeeze(text)
        for text in dict.fromkeys([*labels, *opening[0]])
        if len(key := letters(text)) >= _SHORTEST_MARK
        and all(key in own for own in ours)
        and not any(key in other for other in theirs)
    ]
    return list({letters(mark): mark for mark in marks}.values())[:_MARKS]


def _finish(store: Store) -> None:
    forget(store)
    refresh(store)
