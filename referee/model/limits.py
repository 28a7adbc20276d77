"""Stated limits, well above real use. docs/reference/reading.md lists them for users."""

from typing import Final

GAME_CHARACTERS: Final = 1_000_000
PLIES: Final = 10_000
NESTING: Final = 100
JSON_NESTING: Final = 20
TAGS: Final = 1_000
ROSTER_CHARACTERS: Final = 10_000
FEN_PIECES: Final = 300
# Result signs in mid-game, and comments with a brace inside.
LOOK_AHEADS: Final = 500
# Branches that the replay follows at once.
BRANCHES: Final = 256
CAPTURE_STEPS: Final = 200_000
PLAYERS: Final = 64
PATH_SQUARES: Final = 100
NUMBER_DIGITS: Final = 15
UNPACKED_BYTES: Final = 16 * 2**30
# Real archives pack about 4 to 1. The ratio applies only above the floor, in bytes.
UNPACK_RATIO: Final = 500
UNPACK_RATIO_FLOOR: Final = 256 * 2**20
# The characters at the start of a file from which its variant is detected.
DETECTION_PREFIX: Final = 64_000
PROOF_SECONDS: Final = 20.0
SEARCH_SECONDS: Final = 10.0
# Even a timeout of 0 allows this long for judging the game.
LEAST_JUDGING_SECONDS: Final = 2.0
# In a match: the moves by each side, and an engine's time to answer where no clock runs.
MATCH_MOVES: Final = 500
ENGINE_SECONDS: Final = 60.0
