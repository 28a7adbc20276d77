"""Works out what the Round tags mean: `3.2` may be a board, a game of a match, or a round."""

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


def assign_slots(games: Sequence[Pairing], by_match: bool) -> list[Slot]:
    """Returns each game's slot, judging by the other games of its round. None may be repeated."""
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
    """Returns the round before the dot, such as `3` for `3.2`, or "" if the round is not known."""
    return round_key(game.round).partition(".")[0]


def round_order(round: str) -> tuple[bool, list[str]]:
    """Returns a sort key that puts round 2 before round 10, and an unknown round last."""
    return not round, [part.zfill(9) for part in round.split(".")]


def _are_matches(games: Sequence[tuple[str, Pairing]]) -> bool:
    """Returns whether at least half of a round's games are between players who meet again in it.

    With no game numbers, the players must change colours, and a single such pair is taken for a
    wrong tag.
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
    """Returns whether the numbers after a round's dot are boards, and not rounds of their own.

    They are if most games have a number to themselves. Where the numbers repeat, as they do in each
    group or team match, they are boards if most players have one game.
    """
    sizes = Counter(key for key, _ in games if "." in key)
    played = Counter(player for _, game in games for player in game.entrants)
    return any(
        2 * sum(count == 1 for count in counts.values()) >= counts.total()
        for counts in (sizes, played)
    )
