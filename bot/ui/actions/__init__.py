"""What each button, menu and form does.

Its id is the action's name and then its fields, as whole numbers, so it works after any restart. Posted messages
keep their ids for years: never reorder fields, and give a new one a default.
"""

from bot.ui.actions.base import *  # noqa: F403
from bot.ui.actions.events import *  # noqa: F403
from bot.ui.actions.front_door import *  # noqa: F403
from bot.ui.actions.lichess import *  # noqa: F403
from bot.ui.actions.matches import *  # noqa: F403
from bot.ui.actions.organising import *  # noqa: F403
from bot.ui.actions.queues import *  # noqa: F403
from bot.ui.actions.standings import *  # noqa: F403
