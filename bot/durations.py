"""Lengths of time in milliseconds, since a time is stored as milliseconds since 1970, UTC."""

MINUTE = 60_000
HOUR = 60 * MINUTE
DAY = 24 * HOUR
