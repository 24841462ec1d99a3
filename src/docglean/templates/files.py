"""Templates as YAML files."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path, PurePath

from msgspec import structs

from docglean.errors import TemplateError
from docglean.templates.checks import dc_element, template_problems
from docglean.templates.dumping import dump_yaml
from docglean.templates.loading import parse_yaml
from docglean.templates.model import Origin, Template
from docglean.templates.user_files import ADDED_SUFFIXES, SUFFIXES, read_yaml_text

BUILTIN = Path(__file__).with_name("builtin")
HEADER = "A docglean template. Edit it freely: a harvest may add new labels, but never undoes your changes."


def parse_template(text: str, where: str, origin: Origin = "user") -> Template:
    """The template in a YAML text. `where` names it in messages, and gives the name if the text has none."""
    template = parse_yaml(text, where, Template, template_problems, defaults={"name": PurePath(where).stem})
    template.origin = origin
    for field in template.fields.values():
        field.dc = dc_element(field.dc)
    return template


def load_template(path: Path | str, origin: Origin = "user") -> Template:
    """The template in a YAML file."""
    return parse_template(read_yaml_text(Path(path)), str(path), origin)


def template_paths(place: Path) -> list[Path]:
    """A template file itself, or those in a folder, without editors' lock and backup files."""
    if not place.exists():
        raise TemplateError(f"{place}: there is no such template file or folder")
    if not place.is_dir():
        return [place]
    paths = sorted(path for path in place.iterdir() if path.name[0] not in ".~#")
    for path in paths:
        if path.suffix.lower() in ADDED_SUFFIXES and PurePath(path.stem).suffix.lower() in SUFFIXES:
            raise TemplateError(f"{path}: this name is not read; rename the file to {path.stem}, as plain text")
    return [path for path in paths if path.suffix.lower() in SUFFIXES]


def load_templates(place: Path, origin: Origin = "user") -> dict[Path, Template]:
    """The templates of a file or folder. No two may share a name."""
    templates = {path: load_template(path, origin) for path in template_paths(place)}
    paths: dict[str, Path] = {}
    for path, template in templates.items():
        claim_name(template, path, paths)
    return templates


def claim_name(template: Template, path: Path, paths: dict[str, Path]) -> None:
    """Enter a template's file among those by name, unless another has that name."""
    if (first := paths.setdefault(template.name, path)) != path:
        raise TemplateError(f'{path}: {first.name} is also named "{template.name}"; change the "name" of one')


@cache
def builtin_templates() -> list[Template]:
    """The templates that come with docglean. The list is shared, so it must not be changed."""
    return [load_template(path, "builtin") for path in sorted(BUILTIN.rglob("*.yaml"))]


def with_builtins(own: Iterable[Template]) -> list[Template]:
    """A collection's templates and the built-in ones that they do not replace.

    A copy of a built-in one keeps its rank, and with that its checks, under any name, until its `match` is edited.
    Further `text` is no such edit: it makes a template for some of the built-in one's documents.
    """
    templates = {template.name: template for template in builtin_templates()}
    for template in own:
        for builtin in builtin_templates():
            text, match = builtin.match.text, template.match
            if match.text[: len(text)] == text and structs.replace(match, text=text) == builtin.match:
                template = structs.replace(template, origin="builtin")
                if match.text == text and templates.get(builtin.name) is builtin:
                    del templates[builtin.name]
        templates[template.name] = template
    return list(templates.values())


def dump_template(template: Template, header: str = HEADER) -> str:
    """The template as YAML, with a line to each field that fits on one."""
    return dump_yaml(structs.replace(template, origin="user"), header)
