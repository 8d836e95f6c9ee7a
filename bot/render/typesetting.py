"""Documents and drawings as PDF and PNG, by typst. They reach it as JSON, so no name is ever markup."""

import json
import threading
from dataclasses import replace
from functools import cache, lru_cache, partial
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from bot.language import Phrase, spoken
from bot.render.document import Document, Drawing, Table

if TYPE_CHECKING:
    import typst

MOST_PRINTED_ROWS = 2000
MOST_PICTURED_ROWS = 250
MISSING_FONTS = Phrase(
    "Some letters show as boxes, because the host has no font for them. The host can install the Noto fonts."
)
# typst keeps its work on a document for this many further compilations, and has no call to drop it. That is 120 MB for
# a table of 2,000 rows, so a few in a row would use up a worker's memory. Empty documents push it out.
_COMPILES_REMEMBERED = 11
_LONG_DOCUMENT = 20_000  # Characters of JSON, or about 300 rows.
_one_at_a_time = threading.Lock()  # Bounds memory.


@cache
def _fonts() -> "typst.Fonts":
    import typst  # Late, since many servers never ask for a picture.

    return typst.Fonts()


def _compile(source: bytes, data: object, **options: Any) -> bytes:
    import typst

    given = json.dumps(data)
    # typst's default root is the working directory, and it fails if that has been deleted since the bot started.
    compile_it = partial(typst.compile, root=Path(__file__).parent, font_paths=_fonts())
    with _one_at_a_time:
        made = compile_it(source, sys_inputs={"data": given}, **options)
        for _ in range(_COMPILES_REMEMBERED if len(given) > _LONG_DOCUMENT else 0):
            compile_it(b"", format="pdf")
    assert isinstance(made, bytes)
    return made


@lru_cache(maxsize=64)
def _has_fonts_for(letters: str) -> bool:
    """typst draws a missing letter as a box without a word, except when it is asked for an archival PDF."""
    import typst

    try:
        _compile(b"#json(bytes(sys.inputs.data))", " ".join(letters), format="pdf", pdf_standards=["a-2b"])
    except typst.TypstError as error:
        return "could not be displayed" not in str(error)
    return True


def _block(block: Table | Drawing | Document, in_brief: bool) -> dict[str, object]:
    if isinstance(block, Table):
        columns, rows = block.for_people(in_brief=in_brief)
        return {
            "title": block.title,
            "columns": [column._asdict() for column in columns],
            "rows": rows,
            "breaks": block.breaks,
            "note": block.note,
        }
    assert isinstance(block, Drawing)
    shapes = {kind: [shape._asdict() for shape in getattr(block, kind)] for kind in ("strokes", "labels", "dots")}
    return {"title": block.title, "width": block.width, "height": block.height, **shapes}


def lacks_fonts(document: Document) -> bool:
    text = json.dumps(
        [document.title, document.subtitle, [_block(b, False) for b in document.blocks]], ensure_ascii=False
    )
    return not _has_fonts_for("".join(sorted(letter for letter in set(text) if letter > "ž")))


def _typeset(document: Document, medium: Literal["paper", "picture", "phone", "chart"], **options: Any) -> bytes:
    if medium != "chart" and lacks_fonts(document):
        document = replace(document, footer=f"{MISSING_FONTS} {document.footer}")
    data = {
        "medium": medium,
        "language": spoken().locale.language,
        "region": spoken().locale.territory,
        "title": document.title,
        "subtitle": document.subtitle,
        "footer": document.footer,
        "blocks": [_block(block, medium == "phone") for block in document.blocks],
    }
    return _compile((files("bot.render") / "document.typ").read_bytes(), data, **options)


def pdf(document: Document) -> bytes:
    return _typeset(document.cut(MOST_PRINTED_ROWS), "paper", format="pdf", pdf_tags=False)


def png(document: Document) -> bytes:
    return _typeset(document.cut(MOST_PICTURED_ROWS), "picture", format="png", ppi=144)


def for_a_message(picture: Document | Drawing) -> bytes:
    """A drawing alone has a clear ground."""
    if isinstance(picture, Drawing):
        return _typeset(Document("", "", [picture]), "chart", format="png", ppi=200)
    return _typeset(picture, "phone", format="png", ppi=160)
