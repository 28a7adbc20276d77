"""What the Round tags mean. `3.2` may be a board, a game of a match, or a round of its own."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from referee.judging.identity import round_key
from referee.tournaments.event import Pairing


class Slot(NamedTuple):
    """When a game was played. `round` is empty if that is not known.

    A game of a match has the round of the whole match as `match`. Its own `round` keeps the
    game's number, if the tag gives one.
    """

    round: str
    board: str | None = None
    match: str | None = None


def slots_of(games: Sequence[Pairing], by_match: bool) -> list[Slot]:
    """Each game's slot, as the pairings under its round show it. No game may be there twice."""
    keys = [round_key(game.round) for game in games]
    rounds = list(map(whole_round, games))
    under: dict[str, list[tuple[str, Pairing]]] = defaultdict(list)
    for round, key, game in zip(rounds, keys, games, strict=True):
        under[round].append((key, game))
    of_matches = {r for r, found in under.items() if by_match or (r and _are_matches(found))}
    of_boards = {round for round, found in under.items() if _are_boards(found)}
    slots = []
    for round, key, game in zip(rounds, keys, games, strict=True):
        board = round_key(game.board) or None
        if round in of_matches:
            slots.append(Slot(key, board, match=round))
        elif round in of_boards:
            slots.append(Slot(round, board or key.partition(".")[2] or None))
        else:
            slots.append(Slot(key, board))
    return slots


def whole_round(game: Pairing) -> str:
    """`3` for `3.2`. Empty if the round is not known."""
    return round_key(game.round).partition(".")[0]


def round_order(round: str) -> tuple[bool, list[str]]:
    """A sort key that puts round 2 before round 10, and an unknown round last."""
    return not round, [part.zfill(9) for part in round.split(".")]


def _are_matches(games: Sequence[tuple[str, Pairing]]) -> bool:
    """Are at least half of one round's games between players who meet again in it?

    With no game numbers they must change colours, and one pair alone is taken for a wrong tag.
    """
    by_pair: dict[frozenset[str], list[tuple[str, Pairing]]] = defaultdict(list)
    for key, game in games:
        if len(game.entrants) > 1:
            by_pair[frozenset(game.entrants)].append((key, game))
    numbered = [met for met in by_pair.values() if len({key for key, _ in met}) > 1]
    swapped = [met for met in by_pair.values() if len({game.players for _, game in met}) > 1]
    in_matches = max(sum(map(len, numbered)), sum(map(len, swapped)) if len(swapped) > 1 else 0)
    return in_matches > 0 and 2 * in_matches >= sum(map(len, by_pair.values()))


def _are_boards(games: Sequence[tuple[str, Pairing]]) -> bool:
    """Do the numbers after one round's dot stand for boards, and not for rounds of their own?

    They do if most games have a number to themselves. Where the numbers repeat, as they do in
    each group or team match, they do if most players have one game.
    """
    sizes = Counter(key for key, _ in games if "." in key)
    played = Counter(player for _, game in games for player in game.entrants)
    return any(
        2 * sum(count == 1 for count in counts.values()) >= counts.total()
        for counts in (sizes, played)
    )
