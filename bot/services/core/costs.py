"""Estimates of how long slow work will take, judged by its size before it starts, for `Context.expect`.

Each is in seconds, on the machine of docs/performance.md. They only choose where a job runs, so rough ones will do.
"""

# A use case that expects to take longer than this goes to a worker, since on a thread it slows every server.
THREAD_SECONDS = 0.1
# This estimate is high enough to send a job to a worker. It is for work that may take much memory however small it
# looks, since only a worker's memory is limited.
IN_A_WORKER = 0.2

REPLAYED_MATCH = 1e-5
REWRITTEN_PAGE = 4e-5  # One page of a trail, with its player's row in the table.
TUNED_MATCH = 4.5e-4  # With sides and scores, which give the search the most to try.
LISTED_MATCH = 3e-5  # Loading a match with its players, for an export or a profile.
LISTED_PLAYER = 3e-4  # Listing a player with their last week and their recent ratings.
RANKED_BOARD = 6e-5  # Counting one board in an event's tie-breaks.
SERIES_RESULT = 5e-6  # Counting one entrant of one event in a series.
ONLINE_GAME = 2e-4  # Importing one game of a tournament on Lichess.
# One byte of a stored proposal. A large one holds a file, so this counts part of its import too. The file then goes
# straight to a large job's worker, and is not first read back where it cannot be imported.
HELD_BYTE = 5e-7
_FILE_BYTE = 1.2e-6
_WORKBOOK_PACKING = 3  # One byte of a workbook holds about as much as this many bytes of CSV.


def if_slow(seconds: float) -> float:
    """Returns the estimate, or 0 if the work fits on a thread. A server with no share left may then still do it."""
    return seconds if seconds > THREAD_SECONDS else 0.0


def of_import(size: int, *, is_workbook: bool = False) -> float:
    return IN_A_WORKER + size * _FILE_BYTE * (_WORKBOOK_PACKING if is_workbook else 1)


def of_pairing(entrants: int) -> float:
    """Estimates the seconds to pair a round, which grow cubically. The slowest known Swiss round of 512 took 72."""
    return 72 * (entrants / 512) ** 3
