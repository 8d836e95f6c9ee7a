"""How long slow work will take, judged by its size before it starts. `Context.expect` takes these estimates.

Each is in seconds, on the machine of docs/performance.md. They only choose where a job runs, so rough ones will do.
"""

IN_A_WORKER = 0.2  # For work that may take much memory however small it looks, since only a worker's is limited.

REPLAYED_MATCH = 1e-5
TUNED_MATCH = 7e-5
LISTED_MATCH = 3e-5  # Loaded with its players, for an export or a profile.
LISTED_PLAYER = 3e-4  # With their week and their recent ratings.
RANKED_BOARD = 6e-5  # In an event's tie-breaks.
HELD_BYTE = 1e-8  # Of a request that is read back.
_FILE_BYTE = 1.2e-6
_WORKBOOK_PACKING = 3  # About how many bytes of CSV one of its bytes stands for.


def of_import(size: int, *, is_workbook: bool = False) -> float:
    return IN_A_WORKER + size * _FILE_BYTE * (_WORKBOOK_PACKING if is_workbook else 1)


def of_pairing(entrants: int) -> float:
    """Matching takes cubic time. The worst Swiss round of 512 that is known took 72 seconds."""
    return 72 * (entrants / 512) ** 3


def of_even_teams(players: int) -> float:
    """The ways to split them double with each player."""
    return 2.0**players * 1e-6
