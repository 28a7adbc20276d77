"""Tells which site wrote a record, and what that site's tags mean.

>>> variant_name("BRKTHRU", {})
'breakthrough'
"""

from collections.abc import Mapping
from typing import Final

# lidraughts' GameType for international draughts from a position.
FROM_POSITION_TYPE: Final = 99
# The seconds that a player on lidraughts can give the opponent at a time.
LIDRAUGHTS_GIFT: Final = 15.0
_VARIANTS: Final = {"brkthru": "breakthrough", "draughtsfromposition": "international"}
# The values of `Status` for a game that was ended by something other than a move.
_INTERRUPTIONS: Final = ("outoftime", "resign", "draw", "timeout", "cheat", "aborted")


def is_lidraughts(tags: Mapping[str, str]) -> bool:
    return "lidraughts" in tags.get("Site", "").lower()


def is_broadcast(tags: Mapping[str, str]) -> bool:
    """Returns whether this is a lidraughts study or broadcast, which keeps its source's `Site`."""
    return "lidraughts" in tags.get("Annotator", "").lower()


def is_playstrategy(tags: Mapping[str, str]) -> bool:
    return "playstrategy" in tags.get("Site", "").lower()


def is_online(tags: Mapping[str, str]) -> bool:
    """Returns whether a server kept the clocks. Lidraughts' JSON has no site, but a status."""
    return is_lidraughts(tags) or is_playstrategy(tags) or tags.get("Status") == "outoftime"


def counts_minutes(tags: Mapping[str, str]) -> bool:
    """Returns whether `TimeControl` is in minutes, as in PlayStrategy's PGN but not its JSON."""
    return _is_playstrategy_pgn(tags)


def _is_playstrategy_pgn(tags: Mapping[str, str]) -> bool:
    return "playstrategy.org" in tags.get("Site", "").lower()


def variant_name(variant: str, tags: Mapping[str, str]) -> str:
    """Returns referee's name for a `Variant` tag's game, where a site has its own word for it."""
    word = variant.strip().lower()
    if word == "spanish" and is_playstrategy(tags):
        return "portuguese"
    return _VARIANTS.get(word, variant)


def may_lack_its_start(tags: Mapping[str, str], has_stray_piece: bool) -> bool:
    """Returns whether the game may have begun from a position that the record does not give.

    PlayStrategy's PGN leaves out the FEN, and says nothing of a ballot. That shows only when a move
    does not fit the pieces, which `has_stray_piece` says.
    """
    if tags.get("FEN", "").strip():
        return False
    variant = tags.get("Variant", "").lower().replace(" ", "")
    if variant.endswith("fromposition") or tags.get("GameType") == str(FROM_POSITION_TYPE):
        return True
    return tags.get("SetUp") == "1" or (has_stray_piece and _is_playstrategy_pgn(tags))


def is_interrupted(tags: Mapping[str, str]) -> bool:
    """Returns whether the site says that the game ended in a way that can interrupt a move."""
    return tags.get("Status", "") in _INTERRUPTIONS


def is_lost_on_time(tags: Mapping[str, str]) -> bool:
    """Returns whether `Termination` speaks of time, as `Time forfeit` does."""
    return "time" in tags.get("Termination", "").lower()
