"""Why a tier's role is on hold. A problem is stored as its kind and the role's name, and worded when it is shown."""

from typing import Literal

from bot.language import Phrase

Kind = Literal["managed", "powerful", "unpermitted", "above", "refused"]

_TEXTS: dict[str, Phrase] = {
    "managed": Phrase("The role {role} is not one that can be handed out. Choose another."),
    "powerful": Phrase("The role {role} has moderator powers, so it is not given as a prize. Use a role without them."),
    "unpermitted": Phrase("I need the Manage Roles permission to give {role}. Add it to my role in Server Settings."),
    "above": Phrase("The role {role} is above my own. In Server Settings, drag my role above it."),
    "refused": Phrase(
        "Discord refused to let me change the role {role}. "
        "Check my permissions; if the server requires two-factor sign-in, the bot's owner needs it too."
    ),
}


def stored(kind: Kind, role_name: str) -> str:
    return f"{kind}:{role_name}"


def explained(problem: str) -> str:
    """Returns plain text. Earlier versions stored the English sentence itself, which is returned as it is."""
    kind, _, role_name = problem.partition(":")
    return _TEXTS[kind].format(role=role_name) if kind in _TEXTS else problem
