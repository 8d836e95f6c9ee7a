"""Programs for those who work on Club Ladder. None is installed with it."""
