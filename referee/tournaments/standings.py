"""Each event's standings, by the results that should stand."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from referee.judging.copies import Link, groups_of, links_among
from referee.judging.identity import Conflict
from referee.model.kinds import Status
from referee.model.messages import Message, Words
from referee.model.names import name_key
from referee.rulings.matching import Unmatched
from referee.tournaments import findings as checks
from referee.tournaments import spellings
from referee.tournaments.event import Event, EventFinding, Pairing
from referee.tournaments.meetings import (
    EventGame,
    game_meetings,
    match_meetings,
    matches_of,
    missing_games,
)
from referee.tournaments.regulations import Points, Regulations, TieBreak
from referee.tournaments.rounds import slots_of
from referee.tournaments.tie_breaks import standings_of


def events_of(
    pairings: Iterable[Pairing], regulations: Regulations, unmatched: Iterable[Unmatched] = ()
) -> tuple[Event, ...]:
    """Groups the games by Event tag, or by file if they have none, and scores each event.

    The `unmatched` rulings refer to places in `pairings`.
    """
    records, remarks = spellings.settled(list(pairings), regulations)
    keys = [regulations.as_event or name_key(r.event) or (r.file,) for r in records]
    events = defaultdict(list)
    for key, record in zip(keys, records, strict=True):
        events[key].append(record)
    found = defaultdict(list)
    for ruling, fits, meetings in unmatched:
        games = [records[place] for place in fits or meetings]
        key = keys[(fits or meetings)[0]]
        found[key].append(checks.unmatched_ruling(ruling.id, games, len(fits)))
    variants = spellings.event_variants(list(events.values()))
    return tuple(
        _event(games, regulations, [*variants.get(number, ()), *found[key]], remarks)
        for number, (key, games) in enumerate(events.items())
    )


def _event(
    records: Sequence[Pairing],
    regulations: Regulations,
    found: Sequence[EventFinding],
    remarks: Sequence[Words],
) -> Event:
    """`found` and `remarks` are those that it took all the events to make."""
    links = links_among((n, r.identity) for n, r in enumerate(records) if r.identity is not None)
    of_one_game = [link for link in links if link.conflicts in ((), (Conflict.RESULT,))]
    alone = (Link(number, number) for number in range(len(records)))
    groups = [[records[n] for n in group] for group in groups_of([*alone, *of_one_game])]
    event_games = _event_games(groups, regulations.by_match)
    games = [event_game.pairing for event_game in event_games]

    usual = _usual_points(games)
    points = regulations.points or usual
    if regulations.by_match:
        meetings = match_meetings(event_games, points, usual)
    else:
        meetings = game_meetings(event_games, points)
    missing = missing_games(meetings)

    findings = [
        *found,
        *_unsure_tie_breaks(missing, regulations.tie_breaks),
        *checks.illegal_games(records),
        *checks.paired_twice(event_games),
        *(finding for group in groups for finding in checks.copy_findings(group)),
    ]
    for conflict in (Conflict.PLAYERS, Conflict.OCCASION):
        for group in groups_of(link for link in links if conflict in link.conflicts):
            findings += checks.same_moves([records[n] for n in group], conflict)
    findings += spellings.name_variants(records, event_games)
    for match in matches_of(event_games):
        findings += checks.match_mismatches(
            [event_game.pairing for event_game in match], regulations.by_match
        )
    findings += checks.off_the_ballot(games)
    findings += checks.open_endings(games)
    findings += checks.early_draws(games, regulations.min_draw_moves)

    first = records[0]
    return Event(
        name=regulations.as_event or (first.event if name_key(first.event) else first.file),
        dates=_dates(records),
        games=tuple(records),
        regulations=regulations,
        points=points,
        game_points=usual if regulations.by_match else None,
        standings=standings_of(meetings, regulations.tie_breaks),
        lacks_games=missing is not None,
        remarks=(*spellings.settled_remarks(games, regulations), *remarks, *_moved_rulings(games)),
        changes=tuple((game, game.change) for game in records if game.change is not None),
        uncounted=tuple((game, why) for game, _, why in event_games if why is not None),
        findings=tuple(findings),
    )


def _event_games(groups: Sequence[Sequence[Pairing]], by_match: bool) -> list[EventGame]:
    """Each group has the records of one game."""
    games = spellings.with_usual_spellings([max(copies, key=_precedence) for copies in groups])
    return [
        EventGame(game, slot, _why_uncounted(game, checks.is_disputed(copies)))
        for game, slot, copies in zip(games, slots_of(games, by_match), groups, strict=True)
    ]


def _precedence(record: Pairing) -> tuple[str, bool, int, int]:
    """The latest ruling counts. Else the fullest copy does, but a result is not lost for that."""
    ruled = "" if record.ruling is None else f"{record.ruling.ruled} {record.ruling.id:0>19}"
    return ruled, bool(record.fared), record.plies, sum(map(len, record.players))


def _why_uncounted(game: Pairing, is_disputed: bool) -> Words | None:
    if game.status is Status.UNREADABLE and game.ruling is None:
        return Message("The game cannot be read.")
    if is_disputed:
        return Message("Its records disagree on the result.")
    if not game.fared:
        return game.change or Message("No result stands.")
    if not game.entrants:
        return Message("No player is named.")
    is_named_twice = len(set(game.entrants)) < len(game.entrants)
    return Message("A player is named twice.") if is_named_twice else None


def _usual_points(games: Sequence[Pairing]) -> Points:
    """The points of the rule book of most games. A record with no moves may not show its book."""
    with_moves = [game for game in games if game.plies] or games
    return Counter(game.usual_points for game in with_moves).most_common(1)[0][0]


def _unsure_tie_breaks(
    missing: Words | None, tie_breaks: Sequence[TieBreak]
) -> Iterator[EventFinding]:
    if missing is not None and set(tie_breaks) - {TieBreak.WINS}:
        message = Message("the tie-breaks are unsure, because {missing}", missing=missing)
        yield EventFinding("missing-games", message, ())


def _moved_rulings(games: Sequence[Pairing]) -> Iterator[Words]:
    for game in games:
        if game.ruling is not None and game.ruling.is_moved:
            yield Message(
                "The ruling on {game} was given on another text of that game, and counts for the "
                "record as it is now.",
                game=checks.players_words(game),
            )


def _dates(records: Sequence[Pairing]) -> tuple[str, ...]:
    """The first and last day. If either is in doubt, the months or else the years are given."""
    dates = [record.date for record in records]
    spans = [(date.earliest, date.latest) for date in dates if date.earliest and date.latest]
    if not spans:
        return ()
    ends = min(first for first, _ in spans), max(last for _, last in spans)
    for size in (len("YYYY-MM-DD"), len("YYYY-MM")):
        certain = {str(a)[:size] for a, b in spans if str(a)[:size] == str(b)[:size]}
        if all(str(end)[:size] in certain for end in ends):
            return tuple(dict.fromkeys(str(end)[:size] for end in ends))
    return tuple(dict.fromkeys(str(end.year) for end in ends))
