"""A game's tags, as PDN 3.0 wants them. What cannot stay in its tag is kept in another."""

import re
from functools import lru_cache
from typing import Final

from referee.games.plies import Replay
from referee.games.protocol import AnyRules
from referee.games.scoring import BOTH_LOSE, DRAW
from referee.judging.choice import name_the_game
from referee.judging.judgement import Judgement
from referee.judging.results import recorded_winner, standing_result
from referee.model.dates import read_date
from referee.model.kinds import Form
from referee.notation.pdn.tags import STANDARD_NAMES, standard_name, tag_line
from referee.notation.results import SAYS_NOTHING, plain_result
from referee.notation.transcript import Transcript

_FIRST_TAGS: Final = ("Event", "Site", "Date", "Round", "White", "Black", "Result")
_DATES: Final = ("Date", "EventDate", "UTCDate", "PublicationDate")
_STANDARD_RESULTS: Final = frozenset({"1-0", "0-1", "1/2-1/2", "2-0", "0-2", "1-1", "0-0"})
_TWO_POINTS: Final = {"1-0": "2-0", "0-1": "0-2", "1/2-1/2": "1-1"}
_IDENTIFIER: Final = re.compile(r"[A-Z][A-Za-z0-9_]*")


def tag_lines(judgement: Judgement, rules: AnyRules) -> str:
    """The game's tags. `rules` are its own, with the square names that are to be written."""
    replay, transcript = judgement.replay, judgement.transcript
    assert replay is not None
    tags = _with_plain_names(transcript.tags)
    if rules.book.FORM is Form.PDN:
        _write_result(tags, transcript, replay)
        if transcript.start_position() is not None:
            tags["FEN"] = rules.position(replay.start)
    for name in _DATES:
        if name in tags:
            written = tags[name]
            date = read_date(written)
            tags[name] = date.pdn()
            if not date.is_whole:
                _keep_original(tags, name, written)
    name_the_game(tags, rules, judgement.choice)
    lines = [tag_line(name, tags.pop(name)) for name in _FIRST_TAGS if name in tags]
    for name, value in tags.items():
        lines.append(tag_line(name, value))
    lines.append("")
    return "\n".join(lines)


def _write_result(tags: dict[str, str], transcript: Transcript, replay: Replay) -> None:
    """The result that should stand, in the tokens of the game's type or of its ResultFormat."""
    result = standing_result(transcript, replay)
    token, winner = result.token or "*", result.winner
    has_own_format = "ResultFormat" in tags and token not in _TWO_POINTS
    if winner == BOTH_LOSE:
        token = "0-0"
    elif winner is not None and not has_own_format:
        rules = replay.rules
        token = rules.scoring.token(None if winner == DRAW else winner)
        if rules.book.game_type is None and "GameType" in rules.tags():
            # The game borrows the type of international draughts, and so its tokens.
            token = _TWO_POINTS.get(token, token)
    recorded = transcript.recorded_result() or ""
    if recorded != token and recorded not in SAYS_NOTHING:
        is_same = recorded in _STANDARD_RESULTS and recorded_winner(transcript, replay) == winner
        if not is_same:
            tagged = tags.get("Result", "")
            _keep_original(tags, "Result", tagged if plain_result(tagged) == recorded else recorded)
    tags["Result"] = token


def _keep_original(tags: dict[str, str], name: str, value: str) -> None:
    if tags.get(f"Original{name}") != value:
        tags[_unused(f"Original{name}", tags)] = value


def _with_plain_names(tags: dict[str, str]) -> dict[str, str]:
    plain: dict[str, str] = {}
    for name, value in tags.items():
        if name not in STANDARD_NAMES:
            identifier = _identifier(name)
            name = name if identifier == name else _unused(identifier, plain | tags)
        plain[name] = value
    return plain


def _unused(name: str, tags: dict[str, str]) -> str:
    """The name, with a number added if it is taken or would be read as a standard tag."""
    number, unused = 1, name
    while unused in tags or standard_name(unused) in STANDARD_NAMES:
        number += 1
        unused = f"{name}{number}"
    return unused


@lru_cache(maxsize=4096)
def _identifier(name: str) -> str:
    """The name as a PDN identifier: a capital, and then ASCII letters, digits and underscores."""
    if _IDENTIFIER.fullmatch(name):
        return name
    from anyascii import anyascii

    words = re.findall(r"[A-Za-z0-9_]+", anyascii(name).replace("'", ""))
    joined = "".join([word[0].upper() + word[1:] for word in words])[:50]
    return joined if _IDENTIFIER.fullmatch(joined) else f"Tag{joined}"
