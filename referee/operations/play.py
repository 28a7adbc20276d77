"""`moves`, `perft` and `/api/play`: questions about the next move."""

from collections.abc import Mapping, Sequence

from referee.games.registry import blank_interpretation
from referee.games.scene import scene_of
from referee.judging.submissions import Submission
from referee.model.errors import AmbiguousMove, IllegalMove, RefereeError, UnreadableMove
from referee.model.kinds import Severity
from referee.model.messages import Message, Words
from referee.model.verdict import Finding
from referee.play.game import Game, possible_states, restore_game
from referee.play.texts import extract_moves
from referee.report.diagram import draw_diagram
from referee.rules.book import RuleBook

REFUSALS = (IllegalMove, AmbiguousMove, UnreadableMove)
Refusal = IllegalMove | AmbiguousMove | UnreadableMove


def replay_to_ply(game: Submission, plies: int | None) -> Game:
    """Returns a transcript's game after so many plies, or all. Raises as `Game.from_text`."""
    return restore_game(extract_moves(game.replayed(), plies), None)


def draw_board(game: Game) -> list[str]:
    """Returns a picture of the game's position, in which every square shows its number.

    Raises `RefereeError` if hidden facts leave the position open.
    """
    rules, states = possible_states(game)
    if states[0] is None:
        raise RefereeError(Message("hidden facts leave this position open, so it cannot be drawn"))
    return draw_diagram(scene_of(rules), states[0], numbers_all=True)


def try_move(game: Game, moves: Sequence[str], move: str | None) -> Finding | None:
    """Plays `moves` and then `move`. Returns why `move` is refused, if it is.

    Raises `RefereeError` if one of `moves` is.
    """
    for ply, earlier in enumerate(moves, 1):
        try:
            game.push(earlier)
        except REFUSALS as error:
            raise RefereeError(f"moves, at ply {ply}: {error}") from None
    if move is not None:
        try:
            game.push(move)
        except REFUSALS as error:
            return refusal_finding(error, move, len(moves) + 1, game.turn)
    return None


def refusal_finding(error: Refusal, move: str, ply: int, player: str | None) -> Finding:
    """Returns the finding for a refused move. An unreadable or ambiguous one is an error."""
    if isinstance(error, IllegalMove):
        return error.finding
    is_ambiguous = isinstance(error, AmbiguousMove)
    return Finding(
        severity=Severity.ERROR,
        rule="ambiguous-capture" if is_ambiguous else "syntax",
        ply=ply,
        player=player,
        move=move,
        message=str(error),
        words=error.words if isinstance(error.words, Words) else None,
        legal=tuple(getattr(error, "candidates", ())),
    )


def count_lines(book: RuleBook, tags: Mapping[str, str], depth: int) -> int:
    """Counts the sequences of `depth` moves. Raises `RefereeError` if facts are hidden."""
    counts = count_lines_by_move(book, tags, max(depth, 1))
    return sum(counts.values()) if depth else 1


def count_lines_by_move(book: RuleBook, tags: Mapping[str, str], depth: int) -> dict[str, int]:
    """Counts the sequences that begin with each legal move. Raises as `count_lines` does."""
    if depth < 1:
        raise RefereeError("--divide needs a depth of at least 1")
    rules, start, *_ = blank_interpretation(book, tags)
    if rules.has_hidden_facts:
        raise RefereeError(
            f"moves cannot be counted while part of this game of {book.id} is hidden"
        )
    counts = {}
    for move in rules.legal_moves(start):
        meanings = rules.successors(start, move)
        after = next(state for meaning, state in meanings if rules.is_exact(move, meaning))
        is_cut_short = depth > 1 and rules.ending(after) is not None
        counts[rules.spell(start, move)] = 0 if is_cut_short else rules.perft(after, depth - 1)
    return counts
