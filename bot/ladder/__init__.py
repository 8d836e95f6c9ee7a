"""A ladder's facts, and what follows from them. Pure: the time is always an argument."""
