"""The errors that a user is meant to read."""


class Refusal(Exception):
    """Plain text, without markup, that names the cause and says what to do instead."""


class Unavailable(Refusal):
    """The database cannot do the job now, through no fault of the user's. The host should know."""


class Full(Refusal):
    """The server has no room for more of something. It is no one row's fault."""


class Busy(Refusal):
    """The server has had its share for now. It says when to try again."""


def quoted(text: str, limit: int = 60) -> str:
    """A user's own words, short enough to stand inside a sentence."""
    text = " ".join(text.split())
    return f"“{text[: limit - 1]}…”" if len(text) > limit else f"“{text}”"
