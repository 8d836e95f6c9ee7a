"""The survey of a server, which `services/hosting/survey.py` reads."""

from bot.services.hosting.survey import Survey

__all__ = ["Survey"]
