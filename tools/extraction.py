"""Finds the messages to translate: those that the source marks, and the descriptions of the commands.

Babel's own extractor passes in silence over a message that is not a literal or stands in an f-string, and cannot
compare placeholders with arguments. This one reads the syntax tree, and refuses all three.
"""

import ast
from collections.abc import Iterator
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from discord import app_commands

from bot.client import COGS
from bot.language import LANGUAGES

ROOT = Path(__file__).parent.parent
_TEXTS = {"tr": 1, "Phrase": 1, "tr_count": 2}  # How many of a mark's first arguments are text.
# The most characters that Discord takes, or that `ui/cards.py` lets through, by function and by argument.
_FIELD = {1: 45, "hint": 100, "example": 100}
_LIMITS: dict[str, dict[int | str, int]] = {
    **{name: {0: 80} for name in ("Button", "Menu", "ChannelMenu", "MemberMenu", "RoleMenu")},
    **dict.fromkeys(("text_field", "member_field", "radio_field", "menu_field", "_optional_field"), _FIELD),
    **{name: {0: 45} for name in ("form", "score_field", "title_field")},
    "file_field": {1: 45, 2: 100},
    "_switch_field": {1: 45, "off": 80, "on": 80},
    "Setting": {2: 45},
    "Option": {0: 80, 2: 100, "hint": 100},
}
# Constants and functions whose text becomes a label elsewhere.
_LIMITS_BY_NAME = {"summary": 100, "sheet_label": 45, "_guest_hint": 100}
LONGEST_DESCRIPTION = 100


class Marked(NamedTuple):
    texts: tuple[str, ...]  # The English text, and its plural if it has one.
    context: str | None
    place: str
    limit: int | None = None


class BadMark(Exception):
    pass


def placeholders(text: str) -> set[str]:
    """Raises ValueError for a stray brace, and for anything between braces but a name."""
    fields = [(name, spec or conversion) for _, name, spec, conversion in Formatter().parse(text) if name is not None]
    if any(extra or not name.isidentifier() for name, extra in fields):
        raise ValueError("a placeholder must be a plain {name}")
    return {name for name, _ in fields}


def _literal(node: ast.expr) -> str:
    if not (isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value.strip()):
        raise ValueError("the text must be written in the call, and be no f-string")
    if node.value != node.value.strip():
        raise ValueError("a space at either end is the sign of a fragment")
    return node.value


def _read(call: ast.Call, mark: str, place: str) -> Marked:
    texts = tuple(map(_literal, call.args[: _TEXTS[mark]]))
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    context = _literal(given.pop("context")) if "context" in given else None
    wanted = set().union(*map(placeholders, texts)) - ({"count"} if mark == "tr_count" else set())
    is_filled_later = None in given or (mark == "Phrase" and not given)
    if not is_filled_later and wanted != given.keys():
        raise ValueError(f"the text has {sorted(wanted)}, and the call gives {sorted(map(str, given))}")
    return Marked(texts, context, place)


def _calls_at_import(node: ast.AST) -> Iterator[ast.Call]:
    """Yields the calls that run when a module is imported, when the language is always English."""
    if isinstance(node, ast.Call):
        yield node
    is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
    for child in [node.args, *getattr(node, "decorator_list", ())] if is_function else ast.iter_child_nodes(node):
        yield from _calls_at_import(child)


def _labels(tree: ast.AST) -> Iterator[tuple[ast.AST, int]]:
    """Yields each piece of code that makes a label, with the label's limit."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in _LIMITS:
                arguments = [*enumerate(node.args), *((keyword.arg, keyword.value) for keyword in node.keywords)]
                yield from ((argument, _LIMITS[name][key]) for key, argument in arguments if key in _LIMITS[name])
            case ast.FunctionDef(name=name) if name in _LIMITS_BY_NAME:
                yield node, _LIMITS_BY_NAME[name]
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call(func=ast.Name(id="Phrase"))):
                if name in _LIMITS_BY_NAME:
                    yield node, _LIMITS_BY_NAME[name]


def marked_in(source: str, place: str) -> list[Marked]:
    tree, found = ast.parse(source), []
    too_early = set(_calls_at_import(tree))
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    limits = {node: limit for label, limit in _labels(tree) for node in ast.walk(label)}
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if (mark := getattr(call.func, "id", None)) in _TEXTS:
            try:
                if mark != "Phrase" and call in too_early:
                    raise ValueError("this runs at import, so it must be a Phrase")
                found.append(_read(call, mark, place)._replace(limit=limits.get(call)))
            except ValueError as error:
                raise BadMark(f"{place}:{call.lineno}: {error}") from None
    return found


def marked_in_source() -> list[Marked]:
    files = sorted(path for path in (ROOT / "bot").rglob("*.py") if path.name != "language.py")
    return [m for path in files for m in marked_in(path.read_text("utf-8"), path.relative_to(ROOT).as_posix())]


def _described(command: app_commands.Command | app_commands.Group) -> Iterator[Marked]:
    place, untranslated = f"/{command.qualified_name}", {language.name for language in LANGUAGES.values()}
    yield Marked((command.description,), "command", place, LONGEST_DESCRIPTION)
    for parameter in getattr(command, "parameters", ()):
        yield Marked((parameter.description,), "command", place, LONGEST_DESCRIPTION)
        for choice in parameter.choices:
            if choice.name not in untranslated and any(map(str.isalpha, choice.name)):
                yield Marked((choice.name,), "choice", f"{place} {parameter.display_name}", LONGEST_DESCRIPTION)


def marked_in_commands() -> list[Marked]:
    """Descriptions need no mark, since `bot.syncing.definitions` translates every one of them."""
    cogs = [kind() for kind in COGS]
    commands = [command for cog in cogs for command in (cog.app_command, *cog.walk_app_commands()) if command]
    return [marked for command in commands for marked in _described(command)]
