"""Each event's standings, by the results that should stand."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from referee.judging.copies import Link, find_links, group_links
from referee.judging.identity import Conflict
from referee.model.kinds import Status
from referee.model.messages import Message, Words
from referee.model.names import name_key
from referee.rulings.matching import Unmatched
from referee.tournaments import findings as checks
from referee.tournaments import grouping, spellings
from referee.tournaments.event import Event, EventFinding, Pairing
from referee.tournaments.findings import name_players
from referee.tournaments.meetings import (
    EventGame,
    Scale,
    choose_scale,
    describe_missing_games,
    group_into_matches,
    list_game_meetings,
    list_match_meetings,
)
from referee.tournaments.regulations import Regulations, TieBreak
from referee.tournaments.rounds import assign_slots
from referee.tournaments.spellings import Entrants
from referee.tournaments.teams import list_team_meetings, make_league
from referee.tournaments.tie_breaks import rank_players, rank_teams

# Two records that disagree only on these are still one game.
_WITHIN_ONE_GAME = {Conflict.RESULT, Conflict.MOVES}
# These tie-breaks do not depend on the opponents' other games.
_SURE_TIE_BREAKS = {TieBreak.WINS, TieBreak.PLUS_DRAWS}


def score_events(
    pairings: Iterable[Pairing], regulations: Regulations, unmatched: Iterable[Unmatched] = ()
) -> tuple[Event, ...]:
    """Groups the games into events, and scores each.

    The `unmatched` rulings refer to games by their indexes in `pairings`.
    """
    records = list(pairings)
    places = grouping.group_by_event(records, regulations.as_event)
    written = [[records[place] for place in event] for event in places]
    entrants = [spellings.identify_entrants(games, regulations) for games in written]
    named = [
        spellings.apply_shown_names(games, known, regulations)
        for games, known in zip(written, entrants, strict=True)
    ]
    found = defaultdict(list, grouping.find_event_variants(named))
    event_of = {place: number for number, event in enumerate(places) for place in event}
    for ruling in unmatched:
        near = ruling.fits or ruling.meetings
        games = tuple(records[place] for place in near)
        finding = EventFinding("ruling-unmatched", ruling.words, games, ruling=ruling.ruling.id)
        found[event_of[near[0]]].append(finding)
    remarks = list(spellings.describe_unused_names(entrants, regulations.settled_names))
    return tuple(
        _score_event(named[n], written[n], entrants[n], regulations, found[n], remarks)
        for n in range(len(places))
    )


def _score_event(
    records: Sequence[Pairing],
    written: Sequence[Pairing],
    entrants: Entrants,
    regulations: Regulations,
    found: Sequence[EventFinding],
    remarks: Sequence[Words],
) -> Event:
    """Scores one event. `records` have the names to show, and `written` those that were read.

    `found` and `remarks` are the findings and remarks that come from comparing all the events.
    """
    groups, copy_findings = _group_copies(records)
    games = [max(copies, key=_rank_record) for copies in groups]
    scale = choose_scale([game for game in games if not game.is_nameless] or games)
    points = regulations.points or scale.points
    if not regulations.by_match and regulations.points:
        scale = Scale(points)
    event_games = [
        EventGame(
            game, slot, _explain_uncounted(game, checks.is_disputed(copies)), scale.score(game)
        )
        for game, slot, copies in zip(
            games, assign_slots(games, regulations.by_match), groups, strict=True
        )
    ]
    if regulations.by_match:
        meetings = list_match_meetings(event_games, points)
    else:
        meetings = list_game_meetings(event_games)
    league = make_league(event_games, entrants, regulations, points)
    teams = list_team_meetings(league.matches)
    # A team may change its players, so in a league it is the teams that must have every result.
    missing = describe_missing_games(teams or meetings)

    findings = [
        *found,
        *checks.find_ruling_conflicts(records),
        *(() if regulations.as_event else grouping.find_mixed_events(event_games)),
        *_warn_of_missing_games(missing, games, regulations, has_teams=bool(teams)),
        *league.findings,
        *checks.find_illegal_games(records),
        *checks.find_unread_results(games),
        *checks.find_double_pairings(event_games),
        *copy_findings,
    ]
    if not regulations.exact_names:
        findings += spellings.find_name_variants(written, entrants, event_games)
    for match in group_into_matches(event_games):
        findings += checks.check_match(
            [event_game.pairing for event_game in match], regulations.by_match
        )
    findings += checks.find_unballoted_games(games)
    findings += checks.find_open_endings(games)
    findings += checks.find_early_draws(games, regulations.min_draw_moves)

    first = records[0]
    return Event(
        name=regulations.as_event or (first.event if name_key(first.event) else first.file),
        dates=_format_date_range([record for record in records if not record.is_nameless]),
        games=tuple(records),
        regulations=regulations,
        points=points,
        game_points=scale.points if regulations.by_match else None,
        is_graded=scale.is_graded,
        teams=rank_teams(teams, regulations.team_order),
        matches=league.matches,
        standings=rank_players(meetings, regulations.tie_breaks),
        lacks_games=missing is not None,
        remarks=(
            *spellings.describe_settled_names(entrants),
            *remarks,
            *_describe_moved_rulings(games),
        ),
        changes=tuple((game, game.change) for game in records if game.change is not None),
        uncounted=tuple((e.pairing, e.why_uncounted) for e in event_games if e.why_uncounted),
        findings=tuple(findings),
    )


def _group_copies(records: Sequence[Pairing]) -> tuple[list[list[Pairing]], list[EventFinding]]:
    """Returns the records of each game, and the findings on records that have the same moves."""
    links = find_links(
        (n, record.identity) for n, record in enumerate(records) if record.identity is not None
    )
    of_one_game = [link for link in links if _WITHIN_ONE_GAME.issuperset(link.conflicts)]
    versions = {link.number for link in links if Conflict.MOVES in link.conflicts}
    groups, findings = [], []
    for group in group_links([*(Link(n, n) for n in range(len(records))), *of_one_game]):
        groups.append([records[n] for n in group])
        findings += list(checks.check_copies(groups[-1], not versions.isdisjoint(group)))
    for conflict in (Conflict.PLAYERS, Conflict.OCCASION):
        for group in group_links(link for link in links if conflict in link.conflicts):
            findings += checks.report_same_moves([records[n] for n in group], conflict)
    return groups, findings


def _rank_record(record: Pairing) -> tuple[int, bool, bool, int, int]:
    """Returns a sort key for one game's records: by latest ruling, then result, then fullness."""
    ruled = -1 if record.ruling is None else record.ruling.sequence
    is_graded = checks.grade_of(record.written_score) is not None
    names = sum(map(len, (*record.players, *record.teams)))
    return ruled, bool(record.fared), is_graded, record.plies, names


def _explain_uncounted(game: Pairing, is_disputed: bool) -> Words | None:
    """Returns the reason why the game gives no points, or None if it counts."""
    if game.status is Status.UNREADABLE and game.ruling is None:
        return Message("The game cannot be read.")
    if is_disputed:
        return Message("Its records disagree on the result.")
    if game.unread_result is not None:
        return Message("The result cannot be read.")
    if game.is_nameless:
        return Message("No player is named.")
    if not game.fared:
        return game.change or Message("No result stands.")
    is_named_twice = len(set(game.entrants)) < len(game.entrants)
    return Message("A player is named twice.") if is_named_twice else None


def _warn_of_missing_games(
    missing: Words | None, games: Sequence[Pairing], regulations: Regulations, has_teams: bool
) -> Iterator[EventFinding]:
    """Yields a finding if missing games may make the points or the tie-breaks wrong."""
    if missing is None:
        return
    order = {*regulations.tie_breaks, *(regulations.team_order if has_teams else ())}
    if any(game.may_lack_byes for game in games):
        message = Message(
            "the points and the tie-breaks may be short, because {missing}. A Swiss on lidraughts "
            "gives 2 for a bye and 1 for joining late, and exports neither: add each as a game "
            "against BYE",
            missing=missing,
        )
        yield EventFinding("missing-games", message, ())
    elif order & (set(TieBreak) - _SURE_TIE_BREAKS):
        message = Message("the tie-breaks are unsure, because {missing}", missing=missing)
        yield EventFinding("missing-games", message, ())


def _describe_moved_rulings(games: Sequence[Pairing]) -> Iterator[Words]:
    """Yields a remark for each game whose ruling was given on another text of it."""
    for game in games:
        if any(ruling.is_moved for ruling in game.rulings):
            yield Message(
                "The ruling on {game} was given on another text of that game, and counts for the "
                "record as it is now.",
                game=name_players(game),
            )


def _format_date_range(records: Sequence[Pairing]) -> tuple[str, ...]:
    """Returns the first and last day or, if either is in doubt, the months or else the years."""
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
