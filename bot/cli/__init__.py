"""The host's command line."""

import asyncio
import io
import sys
from importlib.util import find_spec
from typing import Annotated

import typer
from pydantic import ValidationError

from bot.cli import erasing, safekeeping, transfer
from bot.config import Settings
from bot.errors import Damaged, Refusal
from bot.language import ENGLISH, LANGUAGES, Language

app = typer.Typer(
    help="Club Ladder: a Discord bot that keeps a club's ratings and explains them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
Empty = Annotated[bool, typer.Option("--empty", help="Start from a server that has just added the bot")]
LanguageCode = Annotated[str, typer.Option(help=f"The made-up server's language: {', '.join(LANGUAGES)}")]


def _language(code: str) -> Language:
    for language in LANGUAGES.values():
        if language.code.lower() == code.lower():
            return language
    raise Refusal(f"There is no language {code}. Choose from: {', '.join(LANGUAGES)}.")


def _need_demo() -> None:
    if find_spec("simcord") is None:
        raise Refusal("This needs the demo extra. Install Club Ladder again with [demo], as in: pip install '.[demo]'")


@app.command()
def run() -> None:
    """Connect to Discord. The only command that needs a token."""
    from bot import host

    host.run(Settings())


@app.command()
def demo(
    port: Annotated[int | None, typer.Option(help="Default: any free one", min=1, max=65535)] = None,
    empty: Empty = False,
    language: LanguageCode = ENGLISH.code,
) -> None:
    """Serve the real bot in a simulated Discord, with a made-up club."""
    _need_demo()
    from bot.demo import show

    asyncio.run(show.serve(port, _language(language), empty))


@app.command("try")
def try_lines(
    lines: Annotated[list[str], typer.Argument(help='Like "/elo 1500 1600 win k:32" or "Bob: Confirm"')],
    empty: Empty = False,
    language: LanguageCode = ENGLISH.code,
) -> None:
    """Print the replies to some lines. The real bot gives them, in the made-up club."""
    _need_demo()
    from bot.demo import show

    asyncio.run(show.try_lines(lines, _language(language), empty))


app.command("import")(transfer.import_file)
for command in (
    transfer.export,
    safekeeping.backup,
    safekeeping.restore,
    safekeeping.verify,
    erasing.purge,
    erasing.forget,
):
    app.command()(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Names and arrows must not crash an older terminal.
    try:
        app(prog_name="club-ladder")
    except Damaged as damaged:
        sys.exit(damaged.for_the_host)
    except Refusal as refusal:
        sys.exit(str(refusal))
    except ValidationError as error:
        first = error.errors()[0]
        sys.exit(f"Check the setting {str(first['loc'][0]).upper() if first['loc'] else 'SHARD_IDS'}: {first['msg']}.")
    except OSError as error:
        sys.exit(f"{error.strerror or error}: {error.filename}" if error.filename else str(error))
