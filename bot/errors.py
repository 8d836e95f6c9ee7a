"""The errors that a user is meant to read."""

from bot.figures import general
from bot.language import Phrase, tr


class Refusal(Exception):
    """Plain text, without markup, that names the cause and says what to do instead."""


class Unavailable(Refusal):
    """The database cannot do the job now, through no fault of the user's. The host should know.

    Its text is a `Phrase`, since the member reads it in the server's language and the host's log has it in English.
    """


class Damaged(Unavailable):
    """One server's file is damaged or missing. That server is stopped, and no other."""

    def __init__(self, server_id: int, cause: str) -> None:
        super().__init__(server_id, cause)  # Pickling rebuilds it from these, when it comes back from a worker.
        self.server_id, self.cause = server_id, cause

    def __str__(self) -> str:
        return tr(
            "This server's records are damaged or missing on the bot's host, so I cannot show or save anything here. "
            "Ask whoever hosts the bot to restore them from a backup. The server's id is {id}.",
            id=self.server_id,
        )

    @property
    def for_the_host(self) -> str:
        return (
            f"Server {self.server_id} is stopped: {self.cause} Restore it with club-ladder restore FILE --server "
            f"{self.server_id}, or let it start afresh with club-ladder purge --server {self.server_id} --yes."
        )


class Full(Refusal):
    """The server has no room for more of something. It is no one row's fault."""


class Busy(Refusal):
    """The server has had its share for now, or its turn did not come in time. It says when to try again."""


def quoted(text: str, limit: int = 60) -> str:
    """A user's own words, short enough to stand inside a sentence."""
    text = " ".join(text.split())
    return tr("“{text}”", text=f"{text[: limit - 1]}…" if len(text) > limit else text)


def out_of_range(name: str | Phrase, value: float, low: float, high: float) -> Refusal:
    """`name` is an option's name, or a translated label that can begin a sentence."""
    return Refusal(
        tr(
            "{name} must be from {low} to {high}, and {value} is not. Check it for a typo.",
            name=name,
            low=general(low),
            high=general(high),
            value=general(value),
        )
    )


def check_range(name: str | Phrase, value: float | None, low: float, high: float) -> None:
    """Refuses NaN too, which fails every comparison."""
    if value is not None and not low <= value <= high:
        raise out_of_range(name, value, low, high)
