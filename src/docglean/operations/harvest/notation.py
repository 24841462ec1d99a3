"""Withdrawing a learned date order or decimal sign that a group's later documents contradict."""

from msgspec.structs import replace

from docglean.errors import TemplateError
from docglean.extract.types.notation import OTHER_NOTATION, Setting, notations, without
from docglean.operations.harvest.context import Run
from docglean.store import Filter
from docglean.store.template_folder import TemplateFile
from docglean.templates.editing import edited
from docglean.templates.files import dump_template
from docglean.templates.model import Template
from docglean.templates.user_files import read_yaml_text

SLIPS = 0.01
"""Up to this share of a group may contradict its template by a slip of the pen; only those go to review."""
_WHAT = {"order": "the order of day and month", "decimal": "the decimal sign"}


def withdraw_contradicted(run: Run) -> None:
    """A document that shows the other notation has companions that show none, and would be misread in silence."""
    store = run.store
    for setting, doubt in OTHER_NOTATION.items():
        contradicting = store.db.execute(
            "SELECT group_name, count(*) FROM records WHERE deleted = 0 AND status = 'review' AND instr(data, ?)"
            " GROUP BY group_name",
            (doubt,),
        )
        for group, count in contradicting.fetchall():
            if count > SLIPS * store.count(Filter(groups=[group])) and (file := store.templates.files().get(group)):
                _withdraw(run, file, setting)


def _withdraw(run: Run, file: TemplateFile, setting: Setting) -> None:
    store, name = run.store, file.template.name
    learned = store.templates.baselines([file], store.ledger.harvest + 1).get(name)
    note = f'the documents of "{name}" differ in {_WHAT[setting]}'
    if learned is None or not _given(file.template, setting) <= _given(learned, setting):
        run.summary.notes.append(f"{note}; what reads two ways is read by your `{setting}` in {file.path}")
        return
    learned, own = _without(learned, setting), _without(file.template, setting)
    try:
        text = edited(read_yaml_text(file.path), str(file.path), own) if file.is_edited else dump_template(learned)
    except TemplateError as error:
        run.summary.notes.append(f"{note}, but {error}")
        return
    with store.transaction():
        store.templates.add_learned(learned, dump_template(learned), store.ledger.harvest - 1, replaces=file)
        store.templates.keep_edits(own, text)
        store.ledger.redo_group(name)
    store.templates.flush()
    run.summary.notes.append(
        f"{note}, so what reads two ways stays as printed; to settle it, split the group and give each its `{setting}`"
    )


def _given(template: Template, setting: Setting) -> set[str]:
    return {each for rule in template.fields.values() for each in notations(rule, setting) if each}


def _without(template: Template, setting: Setting) -> Template:
    return replace(template, fields={name: without(rule, setting) for name, rule in template.fields.items()})
