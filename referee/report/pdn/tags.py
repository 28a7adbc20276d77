"""Writes a game's tags as PDN 3.0 wants them. What cannot stay in its tag is kept in another."""

import re
from functools import lru_cache
from typing import Final, NamedTuple

from referee.games.plies import Ply, Replay
from referee.games.protocol import AnyRules
from referee.games.scoring import BOTH_LOSE, DRAW
from referee.judging.choice import name_the_game
from referee.judging.judgement import Judgement
from referee.judging.results import (
    Result,
    is_conflicting,
    recorded_winner,
    ruling_in_tag,
    standing_result,
)
from referee.model.dates import read_date
from referee.model.kinds import Basis, Form
from referee.notation.pdn.tags import STANDARD_NAMES, standard_name, tag_line
from referee.notation.results import SAYS_NOTHING, is_graded, plain_result
from referee.notation.transcript import Transcript
from referee.rules.book import options_text

_FIRST_TAGS: Final = ("Event", "Site", "Date", "Round", "White", "Black", "Result")
DATE_TAGS: Final = ("Date", "EventDate", "UTCDate", "PublicationDate")
_STANDARD_RESULTS: Final = frozenset({"1-0", "0-1", "1/2-1/2", "2-0", "0-2", "1-1", "0-0"})
_TWO_POINTS: Final = {"1-0": "2-0", "0-1": "0-2", "1/2-1/2": "1-1"}
_MOST_LISTED: Final = 3
_IDENTIFIER: Final = re.compile(r"[A-Z][A-Za-z0-9_]*")


class RuledGame(NamedTuple):
    """A game's result and plies under the rulings in force.

    `words` say who ruled, when and why. If the game has a foul, `standing` has the plies that
    stand. It `is_writable` unless a foul or an error is still open.
    """

    result: Result
    words: str
    standing: tuple[Ply, ...] | None
    is_writable: bool


def tag_lines(
    judgement: Judgement, rules: AnyRules, given: dict[str, str], ruled: RuledGame | None
) -> str:
    """Returns the lines of the `given` tags, cleaned. `rules` have the square names to write.

    If the variant is in doubt, so is the winner, and the result stays as it was recorded.
    """
    replay, transcript = judgement.replay, judgement.transcript
    assert replay is not None
    tags = _with_plain_names(given)
    if ruled is not None:
        _write_ruling(tags, transcript, replay, ruled)
    elif is_variant_in_doubt(judgement) and not is_conflicting(transcript, replay):
        tags["Result"] = transcript.recorded_result() or "*"
    elif rules.book.FORM is Form.PDN:
        _write_result(tags, transcript, replay, standing_result(transcript, replay))
    if rules.book.FORM is Form.PDN and transcript.start_position() is not None:
        tags["FEN"] = rules.position(replay.start)
    for name in DATE_TAGS:
        if name in tags:
            written = tags[name]
            date = read_date(written)
            tags[name] = date.pdn()
            if not date.is_whole:
                keep_original(tags, name, written)
    write_variant(tags, judgement, rules)
    lines = [tag_line(name, tags.pop(name)) for name in _FIRST_TAGS if name in tags]
    for name, value in tags.items():
        lines.append(tag_line(name, value))
    lines.append("")
    return "\n".join(lines)


def is_variant_in_doubt(judgement: Judgement) -> bool:
    """Returns whether another variant fits too, and would change the ruling or the winner."""
    return any(objection.rule == "variant-uncertain" for objection in judgement.objections)


def write_variant(tags: dict[str, str], judgement: Judgement, rules: AnyRules) -> None:
    """Makes the tags name the game's rules, and say so if the variant is a guess.

    A guess that the verdict depends on is written only as DetectedVariant, which keeps its warning.
    """
    is_in_doubt, others = is_variant_in_doubt(judgement), judgement.candidates
    if others or (is_in_doubt and "DetectedVariant" not in tags):
        listed = others if len(others) <= _MOST_LISTED else (*others[:_MOST_LISTED], "others")
        tags["DetectedVariant"] = " or ".join([rules.book.id, *listed])
    if not is_in_doubt:
        name_the_game(tags, rules, judgement.choice)
    elif options := rules.book.list_changed_options(tags):
        tags["Options"] = options_text(options)


def keep_original(tags: dict[str, str], name: str, value: str) -> None:
    """Keeps what a tag said before it was cleaned, in `OriginalDate` for `Date`, and so on."""
    if tags.get(f"Original{name}") != value:
        tags[_find_unused_name(f"Original{name}", tags)] = value


def _write_ruling(
    tags: dict[str, str], transcript: Transcript, replay: Replay, ruled: RuledGame
) -> None:
    """Writes the result in force, the one that it replaces, and the Ruling tag."""
    if ruled.result.token is not None and (transcript.recorded_result() or "") in SAYS_NOTHING:
        keep_original(tags, "Result", "*")
    _write_result(tags, transcript, replay, ruled.result._replace(basis=Basis.ARBITER))
    if ruling_in_tag(transcript) not in ("", ruled.words):
        keep_original(tags, "Ruling", tags["Ruling"])
    tags["Ruling"] = ruled.words
    if ruled.standing is not None and "PlyCount" in tags:
        tags["PlyCount"] = str(len([ply for ply in ruled.standing if ply.exact is not None]))


def _write_result(
    tags: dict[str, str], transcript: Transcript, replay: Replay, result: Result
) -> None:
    """Writes the result in the tokens of the game's type, or of its ResultFormat."""
    token, winner = result.token or "*", result.winner
    has_own_format = "ResultFormat" in tags and token not in _TWO_POINTS
    if replay.rules.book.FORM is not Form.PDN:
        token = winner or "*"
    elif result.basis is Basis.ARBITER and token not in _STANDARD_RESULTS:
        pass  # As a plain score, a forfeit or a graded result would count otherwise in a table.
    elif winner == BOTH_LOSE:
        token = "0-0"
    elif winner is not None and not has_own_format:
        rules = replay.rules
        token = rules.scoring.token(None if winner == DRAW else winner)
        if rules.book.game_type is None and "GameType" in rules.tags():
            # The game borrows the type of international draughts, and so its tokens.
            token = _TWO_POINTS.get(token, token)
    recorded = transcript.recorded_result() or ""
    is_left_open = result.basis is Basis.NONE and not is_conflicting(transcript, replay)
    if is_left_open and is_graded(recorded) and recorded_winner(transcript, replay) is None:
        token = recorded  # It names no winner without its ResultFormat, but a table counts it.
    if recorded != token and recorded not in SAYS_NOTHING:
        is_same = recorded in _STANDARD_RESULTS and recorded_winner(transcript, replay) == winner
        if not is_same:
            tagged = tags.get("Result", "")
            keep_original(tags, "Result", tagged if plain_result(tagged) == recorded else recorded)
    tags["Result"] = token


def _with_plain_names(tags: dict[str, str]) -> dict[str, str]:
    """Returns the tags with each name made a valid and distinct PDN identifier."""
    plain: dict[str, str] = {}
    for name, value in tags.items():
        if name not in STANDARD_NAMES:
            identifier = _identifier(name)
            name = name if identifier == name else _find_unused_name(identifier, plain | tags)
        plain[name] = value
    return plain


def _find_unused_name(name: str, tags: dict[str, str]) -> str:
    """Returns the name, with a number added if it is taken or would be read as a standard tag."""
    number, unused = 1, name
    while unused in tags or standard_name(unused) in STANDARD_NAMES:
        number += 1
        unused = f"{name}{number}"
    return unused


@lru_cache(maxsize=4096)
def _identifier(name: str) -> str:
    """Returns the name as a PDN identifier: a capital, then ASCII letters, digits and `_`."""
    if _IDENTIFIER.fullmatch(name):
        return name
    from anyascii import anyascii

    words = re.findall(r"[A-Za-z0-9_]+", anyascii(name).replace("'", ""))
    joined = "".join([word[0].upper() + word[1:] for word in words])[:50]
    return joined if _IDENTIFIER.fullmatch(joined) else f"Tag{joined}"
