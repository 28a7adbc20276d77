"""Which site wrote a record, and what that site's tags mean. docs/sites.md has the facts.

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
    """Is this a study or a broadcast of lidraughts? Those keep the `Site` of their source."""
    return "lidraughts" in tags.get("Annotator", "").lower()


def is_playstrategy(tags: Mapping[str, str]) -> bool:
    return "playstrategy" in tags.get("Site", "").lower()


def is_online(tags: Mapping[str, str]) -> bool:
    """Did a server keep the clocks? The JSON of lidraughts names no site, but has a status."""
    return is_lidraughts(tags) or is_playstrategy(tags) or tags.get("Status") == "outoftime"


def counts_minutes(tags: Mapping[str, str]) -> bool:
    """Is the base of `TimeControl` in minutes? It is in PlayStrategy's PGN, but not in its JSON."""
    return _is_playstrategy_pgn(tags)


def _is_playstrategy_pgn(tags: Mapping[str, str]) -> bool:
    return "playstrategy.org" in tags.get("Site", "").lower()


def variant_name(variant: str, tags: Mapping[str, str]) -> str:
    """Referee's name for the game that a `Variant` tag means, if a site has its own word for it."""
    word = variant.strip().lower()
    if word == "spanish" and is_playstrategy(tags):
        return "portuguese"
    return _VARIANTS.get(word, variant)


def may_lack_its_start(tags: Mapping[str, str], has_stray_piece: bool) -> bool:
    """May the game have begun from a position that the record does not give?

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
    """Does the site say that the game ended in a way that can come in the middle of a move?"""
    return tags.get("Status", "") in _INTERRUPTIONS


def is_lost_on_time(tags: Mapping[str, str]) -> bool:
    """Does `Termination` speak of time, as `Time forfeit` does?"""
    return "time" in tags.get("Termination", "").lower()
