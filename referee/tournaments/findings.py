"""What an arbiter must look at in one event."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from referee.judging.identity import Conflict, result_key, round_key
from referee.model.messages import Message, Plural, Series, Words, and_list, game_count
from referee.model.names import is_slip_of, may_be_one_person, name_key
from referee.tournaments.event import EventFinding, Pairing


def _players_words(game: Pairing) -> Words:
    return Series(game.players, " – ")


def is_disputed(group: Sequence[Pairing]) -> bool:
    """Do the records of one game give the points differently?"""
    return len({game.points for game in group if game.points}) > 1


def copy_findings(copies: Sequence[Pairing]) -> Iterator[EventFinding]:
    """`copies` are the records of one game."""
    if len(copies) < 2:
        return
    game, times = _players_words(copies[0]), Plural("{count} time", "{count} times", len(copies))
    message = Message("{game} is entered {times}, and counts once", game=game, times=times)
    yield EventFinding("duplicate-game", message, tuple(copies))
    yield from _conflicting_results(copies)


def same_moves(games: Sequence[Pairing], conflict: Conflict) -> Iterator[EventFinding]:
    """Games that all count, although they have the same moves."""
    names = and_list(map(_players_words, games))
    message = Message("the same moves are entered for different players: {games}", games=names)
    if conflict is Conflict.OCCASION:
        message = Message(
            "{game} has the same moves on {occasions}, and each counts",
            game=_players_words(games[0]),
            occasions=Plural("{count} occasion", "{count} occasions", len(games)),
        )
    yield EventFinding("duplicate-game", message, tuple(games))
    if conflict is Conflict.PLAYERS:
        yield from _conflicting_results(games)


def _conflicting_results(records: Sequence[Pairing]) -> Iterator[EventFinding]:
    recorded = {result_key(each.recorded): each.recorded for each in records}
    recorded.pop("", None)
    if len(recorded) > 1:
        game, results = _players_words(records[0]), and_list(recorded.values())
        message = Message("{game} is recorded as {results}", game=game, results=results)
        yield EventFinding("conflicting-results", message, tuple(records))


def paired_twice(games: Sequence[Pairing]) -> Iterator[EventFinding]:
    seated: dict[tuple[str, str], list[Pairing]] = defaultdict(list)
    names = {}
    for game in games:
        for key, name in {name_key(name): name for name in game.players}.items():
            if key and round_key(game.round):
                seated[round_key(game.round), key].append(game)
                names[key] = name
    for (_, key), found in seated.items():
        if len(found) > 1:
            message = Message(
                "{player} has {games} in round {round}",
                player=names[key],
                games=game_count(len(found)),
                round=found[0].round,
            )
            yield EventFinding("paired-twice", message, tuple(found))


def name_variants(games: Sequence[Pairing]) -> Iterator[EventFinding]:
    """Findings for names that are spelt in several ways, or that may be one player's."""
    spellings: dict[str, dict[str, list[Pairing]]] = defaultdict(lambda: defaultdict(list))
    occasions: dict[str, set[object]] = defaultdict(set)
    for game in games:
        for name in filter(name_key, game.players):
            spellings[name_key(name)][name].append(game)
            occasions[name_key(name)].add(round_key(game.round) or (game.file, game.index))
    for written in spellings.values():
        if len(written) > 1:
            message = Message(
                "{names} are counted as one player", names=and_list(map(repr, written))
            )
            yield EventFinding("name-variant", message, tuple(g[0] for g in written.values()))
    # Two spellings of one name share a word, or else are a single word each.
    by_word: dict[str, list[str]] = defaultdict(list)
    for key in spellings:
        for word in dict.fromkeys(key.split()) if " " in key else (key, key[:2] + " "):
            by_word[word].append(key)
    pairs = dict.fromkeys(pair for keys in by_word.values() for pair in combinations(keys, 2))
    for one, other in pairs:
        # Two who play in the same round are two people.
        if not occasions[one] & occasions[other] and _may_be_one(one, other):
            firsts = [next(iter(spellings[key].items())) for key in (one, other)]
            message = Message(
                "{names} may be one player, but are counted as two",
                names=and_list(repr(name) for name, _ in firsts),
            )
            yield EventFinding("name-variant", message, tuple(found[0] for _, found in firsts))


def _may_be_one(name: str, other: str) -> bool:
    return may_be_one_person(name, other) or is_slip_of(name, other)


def early_draws(games: Sequence[Pairing], min_draw_moves: int | None) -> Iterator[EventFinding]:
    for game in games:
        least = game.min_draw_moves if min_draw_moves is None else min_draw_moves
        if game.agreed_after is not None and game.agreed_after < least:
            message = Message(
                "{game} was drawn after {moves} each, and the minimum is {least}",
                game=_players_words(game),
                moves=Plural("{count} move", "{count} moves", game.agreed_after),
                least=least,
            )
            yield EventFinding("early-draw", message, (game,))
