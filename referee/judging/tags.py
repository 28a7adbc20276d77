"""Finds the tags that cannot be true."""

from typing import Final

from referee.games.plies import Objection, Replay
from referee.model.dates import read_date
from referee.model.kinds import Severity
from referee.model.messages import Message, Words, ply_count
from referee.model.names import name_key, plain_name
from referee.model.people import player_in
from referee.notation.pdn.scanning import sum_letters
from referee.notation.transcript import Transcript

_DATES: Final = ("Date", "EventDate", "UTCDate")
_QUOTED: Final = 40


def tag_objections(transcript: Transcript, replay: Replay) -> list[Objection]:
    """Returns a note on each impossible date, wrong `PlyCount` or player with both colours."""
    tags = transcript.tags
    objections = []
    for name in _DATES:
        date = tags.get(name)
        if date and read_date(date).is_impossible:
            objections.append(
                _note_bad_tag(name, Message("there is no such date as {date!r}", date=date))
            )
    count = tags.get("PlyCount")
    if count and _is_false_count(count.strip(), replay):
        plies = replay.plies if replay.fault is None else len(replay.moves)
        message = Message(
            "PlyCount says {count}, but the game has {plies}",
            count=count[:_QUOTED],
            plies=ply_count(plies),
        )
        objections.append(_note_bad_tag("PlyCount", message))
    if _are_same_name(tags.get("White", ""), tags.get("Black", "")) and _have_one_id(tags):
        message = Message("{player} is named as both players", player=tags["White"][:_QUOTED])
        objections.append(_note_bad_tag("Black", message))
    return objections


def _are_same_name(white: str, black: str) -> bool:
    """Returns whether the names are alike. Without a comma, `Li Wei` is not `Wei Li`."""
    # Making a key is slow, and most pairs of names differ in their letters.
    if white.isascii() and black.isascii() and sum_letters(white) != sum_letters(black):
        return False
    is_in_order = "," in white + black or plain_name(white) == plain_name(black)
    return is_in_order and name_key(white) == name_key(black) != ""


def _have_one_id(tags: dict[str, str]) -> bool:
    return player_in(tags, "white", None).id == player_in(tags, "black", None).id


def _is_false_count(count: str, replay: Replay) -> bool:
    """Returns whether `PlyCount` is wrong.

    A capture that is written jump by jump may count as one ply or several.
    """
    if count in ("", "?", "-"):
        return False
    is_whole = replay.fault is None or replay.fault.severity is Severity.VIOLATION
    return is_whole and (count.lstrip("0") or "0") not in (
        str(replay.plies),
        str(len(replay.moves)),
    )


def _note_bad_tag(tag: str, message: Words) -> Objection:
    return Objection(Severity.NOTE, "bad-tag", message, tag=tag)
