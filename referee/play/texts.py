"""Makes a game in progress from a transcript, and a transcript from its moves."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.games.plies import Ply, Replay
from referee.games.replay import find_first_foul
from referee.judging.judgement import Judgement
from referee.model.errors import AmbiguousMove, IllegalMove, RefereeError
from referee.model.kinds import Severity
from referee.notation.pdn.tags import tag_line
from referee.play.in_play import spell_in_order
from referee.rules.book import RuleBook


class PlayedMoves(NamedTuple):
    """A rule book, tags and moves: all that is needed to play a game again."""

    book: RuleBook
    tags: Mapping[str, str]
    moves: Sequence[str]


def plain_transcript(tags: Mapping[str, str], moves: Sequence[str]) -> str:
    """Returns the tags and then one move to a line, a form that every game reads."""
    return "\n".join([*(tag_line(name, value) for name, value in tags.items()), "", *moves])


def extract_moves(judgement: Judgement, plies: int | None = None) -> PlayedMoves:
    """Returns a judged game's first `plies`, or all. The judgement must have its history.

    Raises `IllegalMove`, `AmbiguousMove` or `RefereeError` if those plies are not surely legal.

    After a set-up in mid-game, the game is taken to start there.
    """
    replay = judgement.replay
    if replay is None or plies is None or plies > replay.plies:
        _require_legal_moves(judgement)
    assert replay is not None
    if plies is not None and not 0 <= plies <= replay.plies:
        raise RefereeError(f"there is no ply {plies}: the game has {replay.plies}")
    rules, history = replay.rules, replay.history[:plies]
    tags = {**judgement.transcript.tags, **rules.tags()}
    if rules.has_hidden_facts:
        return PlayedMoves(rules.book, tags, [ply.text for ply in history])
    start, first, index = replay.start, 0, 0
    for ply in history:
        index += ply.width
        _require_one_meaning(replay, ply, index)
        if index in replay.moves.set_ups():
            start, first = replay.moves.set_up(index, ply.number, ply.after)[0], ply.number
    if first == 0 and 0 in replay.moves.set_ups():
        start = replay.moves.set_up(0, 0, start)[0]
    position_tag = rules.book.FORM.position_tag
    if position_tag in tags or start != rules.start() or replay.moves.set_ups():
        tags[position_tag] = rules.position(start)
    return PlayedMoves(rules.book, tags, [rules.spell(p.before, p.exact) for p in history[first:]])


def _require_legal_moves(judgement: Judgement) -> None:
    for finding in judgement.findings():
        if finding.severity is Severity.VIOLATION and finding.ply is not None:
            raise IllegalMove(finding)
        if finding.severity is Severity.ERROR:
            place = f"line {finding.line}, column {finding.column}"
            raise RefereeError(f"the game is {judgement.status} at {place}: {finding.message}")


def _require_one_meaning(replay: Replay, ply: Ply, following: int) -> None:
    """Checks that the ply, or the moves from `following`, show which capture was played.

    Raises `AmbiguousMove` if they do not.
    """
    rules, moves = replay.rules, replay.moves
    successors = rules.successors(ply.before, ply.move)
    if len(successors) == 1 or rules.is_exact(ply.move, ply.exact):
        return
    stop = min([replay.reached, *(index for index in moves.set_ups() if index >= following)])
    lasting = [
        m
        for m, after in successors
        if find_first_foul(rules, moves, after, following, stop) >= stop
    ]
    if len(lasting) > 1:
        raise AmbiguousMove(ply.text, spell_in_order(rules, ply.before, lasting))
