"""Tables 8.1.1 and 8.1.2 of the FIDE Rating Regulations (March 2024). Scores are in hundredths."""

from bisect import bisect_left

# fmt: off
# 8.1.2: the largest gap at which the higher-rated player expects 0.50, 0.51, ... 0.99. Past the last, 1.00.
_LARGEST_GAP = (
      3,  10,  17,  25,  32,  39,  46,  53,  61,  68,
     76,  83,  91,  98, 106, 113, 121, 129, 137, 145,
    153, 162, 170, 179, 188, 197, 206, 215, 225, 235,
    245, 256, 267, 278, 290, 302, 315, 328, 344, 357,
    374, 391, 411, 432, 456, 484, 517, 559, 619, 735,
)
# 8.1.1: dp for a score of 0.50, 0.51, ... 1.00. The lower half mirrors it.
_DP = (
      0,   7,  14,  21,  29,  36,  43,  50,  57,  65,
     72,  80,  87,  95, 102, 110, 117, 125, 133, 141,
    149, 158, 166, 175, 184, 193, 202, 211, 220, 230,
    240, 251, 262, 273, 284, 296, 309, 322, 336, 351,
    366, 383, 401, 422, 444, 470, 501, 538, 589, 677,
    800,
)
# fmt: on


def expected_hundredths(lead: float) -> int:
    """`lead` is one's own rating less the opponent's."""
    edge = bisect_left(_LARGEST_GAP, abs(lead))
    return 50 + edge if lead > 0 else 50 - edge


def dp(hundredths: int) -> int:
    return _DP[hundredths - 50] if hundredths >= 50 else -_DP[50 - hundredths]
