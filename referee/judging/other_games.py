"""Replays the games that are not draughts, with Z3 where colours or a layout are hidden."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from attrs import evolve

from referee.games.chaos.game import Chaos
from referee.games.dada import Dada
from referee.games.halma import Halma
from referee.games.listed import ListGame, bad_position
from referee.games.protocol import Foul, Objection, Ply, Replay
from referee.games.race import BlindRace, Race
from referee.games.replay import replay_entries, replay_moves
from referee.games.stakes import Stakes
from referee.games.stepping import SteppingGame
from referee.games.trophy import TrophyRace
from referee.games.wolf import WolfAndSheep
from referee.model.errors import Unreadable
from referee.model.messages import and_list
from referee.model.verdict import Proof
from referee.notation.movelist import Entry, read_entries
from referee.notation.transcript import Transcript
from referee.proof.puzzles import ColourPuzzle, LayoutPuzzle, Puzzle
from referee.proof.solver import Deadline, Timeout
from referee.rules.book import RuleBook
from referee.rules.layouts import is_layout_lost

AnyListGame = ListGame[Any, Any]
Events = list[tuple[Entry, Any]]

_LIST_GAMES: dict[str, Callable[[RuleBook, Mapping[str, str]], AnyListGame]] = {
    "chaos": Chaos,
    "dada": Dada,
    "race": Race,
    "stakes": Stakes,
    "trophy": TrophyRace,
}


@cache
def stepping_game(book: RuleBook) -> SteppingGame:
    return Halma(book) if book.engine == "halma" else WolfAndSheep(book)


def list_game(book: RuleBook, tags: Mapping[str, str]) -> AnyListGame:
    if book.engine == "race" and is_layout_lost(book, tags):
        return BlindRace(book, tags)
    return _LIST_GAMES[book.engine](book, tags)


def read_events(transcript: Transcript, game: AnyListGame) -> Events:
    entries, transcript.list_remarks = read_entries(transcript.header, game.roster)
    return [(entry, game.read(entry)) for entry in entries]


def replay_other(transcript: Transcript, book: RuleBook, seconds: float) -> Replay:
    if not book.is_move_list:
        return replay_moves(stepping_game(book), transcript.setup(), transcript.movetext().main)
    game = list_game(book, transcript.tags)
    events = read_events(transcript, game)
    try:
        if isinstance(game, BlindRace):
            return _without_layout(transcript, game, events, Deadline(seconds))
        if isinstance(game, Chaos) and game.start.lids:
            return _with_lids(transcript, game, events, Deadline(seconds))
    except Timeout:
        message = f"Z3 did not decide this game in {seconds:g} seconds; allow it more time"
        raise Unreadable("solver-timeout", message) from None
    return replay_entries(game, game.start, events)


def has_hidden_facts(game: object) -> bool:
    return isinstance(game, BlindRace) or (isinstance(game, Chaos) and game.start.lids != 0)


def puzzle_of(game: AnyListGame, events: Events) -> Puzzle:
    lines = [event for _, event in events]
    if isinstance(game, Chaos):
        return ColourPuzzle(game.book, game.pieces, game.start, lines)
    assert isinstance(game, BlindRace)
    return LayoutPuzzle(game.layout.goal, game.start.squares, lines)


def _without_layout(
    transcript: Transcript, game: BlindRace, events: Events, deadline: Deadline
) -> Replay:
    result = replay_entries(game, game.start, events)
    puzzle = puzzle_of(game, events[: result.plies])
    explained = puzzle.explained(deadline)
    if explained < result.plies:
        result = replay_entries(game, game.start, events[:explained])
        result.fault = _contradiction(transcript, result, events, puzzle, "inconsistent-board")
    return result


def _with_lids(transcript: Transcript, game: Chaos, events: Events, deadline: Deadline) -> Replay:
    puzzle = ColourPuzzle(game.book, game.pieces, game.start, [event for _, event in events])
    explained = puzzle.explained(deadline)
    if explained < 0:
        raise bad_position("no colouring fits: a `?` in a territory is not of that colour")
    colouring = puzzle.colouring(explained)
    # The engine checks the solver in turn: it must get just as far with the colouring found.
    result = replay_entries(game, game.coloured(colouring.owners), events[: explained + 1])
    if result.plies != explained:
        message = (
            f"Z3's colouring explains {explained} lines, but the engine accepts {result.plies}"
        )
        offset = events[min(explained, result.plies)][0].offset
        raise Unreadable("proof-disagrees", message, offset)
    name, players = game.naming.name, game.players
    result.forced_colours = {name(cell): players[p] for cell, p in colouring.forced.items()}
    if not colouring.agree_on_winner:
        result.end = None
    if result.fault is not None:
        rule = puzzle.certain_fault(explained + 1)
        if rule is None:
            result.fault = _contradiction(transcript, result, events, puzzle, "impossible-colours")
        else:
            if rule != result.fault.rule:
                foul = Foul(rule, game.book.rules[rule].statement)
                result.fault = Objection.to_foul(foul, _next_ply(result, events))
            proof = Proof(result="confirmed", core=(rule,))
            result.fault = evolve(result.fault, legal=(), proof=proof)
    return result


def _next_ply(result: Replay, events: Events) -> Ply:
    entry, event = events[result.plies]
    assert isinstance(result.game, ListGame)
    player = result.game.players[entry.player]
    return Ply(result.plies + 1, entry.offset, entry.text, player, event, result.final)


def _contradiction(
    transcript: Transcript, result: Replay, events: Events, puzzle: Puzzle, rule: str
) -> Objection:
    plies = puzzle.conflict(result.plies)
    entries = [events[ply - 1][0] for ply in plies]
    places = [f"line {transcript.record.place(e.offset)[0]} ({e.text})" for e in entries]
    world = "colouring" if rule == "impossible-colours" else "layout"
    message = f"no {world} explains {and_list(places)}{' together' * (len(plies) > 1)}"
    objection = Objection("violation", rule, message, _next_ply(result, events))
    objection.proof = Proof(result="confirmed", core=(rule,))
    objection.conflict = tuple(entry.offset for entry in entries)
    return objection
