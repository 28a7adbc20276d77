"""Words an event's report in the reader's language. Each format only lays it out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import PurePath
from typing import NamedTuple

from referee.model.messages import Message, Series, Words, game_count, shown
from referee.notation.results import SAYS_NOTHING
from referee.report.crosstable import (
    Cell,
    CellPart,
    Figures,
    ResultsLayout,
    Table,
    figures_of,
    layout_of,
    match_table,
    tables_of,
    tie_break_heading,
)
from referee.rulings.in_force import readable_time
from referee.tournaments.event import (
    AppliedRuling,
    Event,
    EventFinding,
    MeetingKind,
    Pairing,
    Standing,
)
from referee.tournaments.findings import name_players
from referee.tournaments.regulations import STEP_MEANINGS, Points, Step
from referee.tournaments.tie_breaks import tie_breaks_in

FINDING_TITLES = {
    "ballot": Message("Opening not in the deck"),
    "conflicting-results": Message("Results that disagree"),
    "duplicate-game": Message("Game entered more than once"),
    "early-draw": Message("Early draw"),
    "event-variant": Message("One event under two names"),
    "illegal-game": Message("Game that is illegal or not judged"),
    "match-mismatch": Message("Irregular match"),
    "missing-board": Message("Board missing"),
    "missing-games": Message("Games missing"),
    "mixed-events": Message("Two events under one name"),
    "name-variant": Message("Names that are alike"),
    "no-team": Message("Player with no team"),
    "open-ending": Message("Ending that may be drawn"),
    "paired-twice": Message("Paired twice"),
    "ruling-conflict": Message("Rulings that disagree"),
    "ruling-unmatched": Message("Ruling without its game"),
    "same-team": Message("Game within one team"),
    "two-teams": Message("Player with two teams"),
    "unread-result": Message("Result that cannot be read"),
}


class ListItem(NamedTuple):
    """An item of a list under the tables. `places` names the records that it is about."""

    title: str
    places: Cell
    text: str
    finding: EventFinding | None = None


class Block(NamedTuple):
    """Some tables under one heading, with notes below them. `role` is their class in a page."""

    role: str
    heading: str
    tables: list[Table]
    notes: list[str]


class EventReport(NamedTuple):
    """One event's report. `cautions` go above the `blocks`, and `sections` below them.

    `has_open_ties` if players share a rank and no tie-break was asked for.
    """

    summary: str
    facts: list[tuple[str, str]]
    cautions: list[str]
    blocks: list[Block]
    has_open_ties: bool
    sections: list[tuple[str, list[ListItem]]]


def event_report(event: Event, width: int) -> EventReport:
    """Returns an event's report, with tables that are at most `width` characters wide."""
    summary: list[Words] = [Message("{games} read.", games=game_count(event.records))]
    if not event.changes:
        summary.append(Message("The rulings change no result."))
    figures = figures_of(event)
    return EventReport(
        summary=shown(Series(tuple(summary))),
        facts=[(shown(label), shown(value)) for label, value in _facts(event, figures)],
        cautions=list(map(shown, _cautions(event))),
        blocks=list(_blocks(event, figures, width)),
        has_open_ties=_has_ties(event.standings) and not event.regulations.tie_breaks,
        sections=[(shown(heading), remarks) for heading, remarks in _sections(event) if remarks],
    )


def _facts(event: Event, figures: Figures) -> Iterator[tuple[Words, object]]:
    def scale(points: Points) -> Words:
        win, draw, loss = map(figures.text, points)
        return Message("win {win}, draw {draw}, loss {loss}", win=win, draw=draw, loss=loss)

    regulations, of_a_game = event.regulations, scale(event.game_points or event.points)
    if event.is_graded:
        of_a_game = Message("as each result says; with no score, {points}", points=of_a_game)
    if event.dates:
        yield Message("Date"), " – ".join(event.dates)
    if event.game_points is None:
        yield Message("Points"), of_a_game
    else:
        yield Message("Match points"), scale(event.points)
        yield Message("Game points (GP)"), of_a_game
    if event.teams:
        yield Message("Team matches"), scale(regulations.match_points)
        yield Message("Order of teams"), ", ".join(regulations.team_order)
    if regulations.tie_breaks:
        numbered = enumerate(regulations.tie_breaks, 1)
        named = tuple(Series((tie_break_heading(n), name)) for n, name in numbered)
        yield Message("Tie-breaks"), Series(named, ", ")
    if regulations.arbiter:
        yield Message("Arbiter"), regulations.arbiter


def _cautions(event: Event) -> Iterator[Words]:
    """Yields the warnings that a reader must see before trusting the tables."""
    rules = {finding.rule for finding in event.findings}
    if "mixed-events" in rules:
        yield Message("These games seem to be from more than one event.")
    if "missing-games" in rules:
        yield Message(
            "Games are missing, so the points may be short and the tie-breaks are unsure."
        )
    elif event.lacks_games:
        yield Message("Games are missing, so the points may be short.")


def _blocks(event: Event, figures: Figures, width: int) -> Iterator[Block]:
    def block(role: str, heading: Words, tables: list[Table], notes: Iterable[Words]) -> Block:
        return Block(role, shown(heading), tables, list(map(shown, notes)))

    if event.teams:
        tables = tables_of(event.teams, figures, width)
        yield block("team-table", Message("Teams"), tables, _team_legend(event))
        tables = [match_table(match, figures, width) for match in event.matches]
        yield block("team-matches", Message("Team matches"), tables, ())
    heading = Message("Players") if event.teams else Message("Standings")
    tables = tables_of(event.standings, figures, width)
    yield block("player-table", heading, tables, (*_legend(event), *event.remarks))


def _team_legend(event: Event) -> Iterator[Words]:
    yield Message("MP are match points, and BP board points.")
    yield from _explain_tie_breaks(tie_breaks_in(event.regulations.team_order))
    if layout_of(event.teams) is not ResultsLayout.GRID:
        yield Message("Each result shows the score, and the opponent's number in brackets.")
    if not all(match.fared for match in event.matches):
        yield Message("* marks a match that lacks a result, and gives no match points yet.")
    if _has_ties(event.teams):
        yield Message("Teams that are level share a rank.")


def _legend(event: Event) -> Iterator[Words]:
    meetings = [meeting for row in event.standings for meeting in row.meetings]
    yield from _explain_tie_breaks(event.regulations.tie_breaks if meetings else ())
    if meetings and layout_of(event.standings) is not ResultsLayout.GRID:
        yield Message("Each result shows the points, and the opponent's number in brackets.")
    if any(len(meeting.games) > 1 for meeting in meetings):
        yield Message("The games of a match follow it in square brackets.")
    if any(game.kind is MeetingKind.FORFEIT for meeting in meetings for game in meeting.games):
        yield Message("F marks a forfeit.")
    if any(meeting.points is None for meeting in meetings):
        yield Message("* marks a game with no result.")
    if _has_ties(event.standings):
        yield Message("Players who are level share a rank.")


def _explain_tie_breaks(steps: Iterable[Step]) -> Iterator[Words]:
    for number, step in enumerate(steps, 1):
        label = Series((tie_break_heading(number), f"({step})"))
        yield Series((Message("{label}: {value}", label=label, value=STEP_MEANINGS[step]), "."), "")


def _has_ties(rows: Sequence[Standing]) -> bool:
    return len({row.rank for row in rows}) < len(rows)


def _sections(event: Event) -> list[tuple[Words, list[ListItem]]]:
    """Returns the lists under the tables: changes, rulings, uncounted games and findings."""
    labels = _file_labels(event.games)

    def about(game: Pairing, text: Words) -> ListItem:
        title = name_players(game)
        if game.round.strip("?-"):
            title = Message("{game}, round {round}", game=title, round=game.round)
        return ListItem(shown(title), _name_records([game], labels), shown(text))

    changes = [about(game, _describe_change(game, why)) for game, why in event.changes]
    rulings = [about(game, _ruling_words(ruling)) for game, ruling in event.rulings]
    uncounted = [about(game, why) for game, why in event.uncounted]
    findings = [
        ListItem(shown(FINDING_TITLES[f.rule]), _name_records(f.games, labels), shown(f.message), f)
        for f in event.findings
    ]
    return [
        (Message("What the rulings change"), changes),
        (Message("Rulings in force"), rulings),
        (Message("Not counted"), uncounted),
        (Message("For the arbiter to look at"), findings),
    ]


def _describe_change(game: Pairing, why: Words) -> Words:
    """Returns a sentence on how a game's result was changed, by which ruling, and why."""
    old, new, ruling = game.recorded or "", game.result, game.ruling
    if new is None:
        change = Message("The result is left open")
        if old not in SAYS_NOTHING:
            change = Message("{old} does not stand", old=old)
    elif old in SAYS_NOTHING:
        change = Message("The record has no result, and gets {new}", new=new)
    else:
        change = Message("{old} becomes {new}", old=old, new=new)
    if ruling is None:
        return Message("{change}. {why}", change=change, why=why)
    return Message(
        "{change} by ruling {ruling} ({given}). {why}",
        change=change,
        ruling=ruling.id,
        given=_when_and_by_whom(ruling),
        why=why,
    )


def _ruling_words(ruling: AppliedRuling) -> Words:
    return Message(
        "Ruling {ruling} ({given}) has the fingerprint {fingerprint}.",
        ruling=ruling.id,
        given=_when_and_by_whom(ruling),
        fingerprint=ruling.fingerprint,
    )


def _when_and_by_whom(ruling: AppliedRuling) -> str:
    """Returns when the ruling was given, and by whom."""
    return ", ".join(filter(None, (readable_time(ruling.ruled), ruling.arbiter)))


def _file_labels(games: Iterable[Pairing]) -> dict[str, str]:
    """Returns each file's path without the folder that all share. A lone file's is empty."""
    paths = {file: PurePath(file).parts for file in {game.file for game in games}}
    levels = zip(*paths.values(), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return {file: "/".join(parts[shared:]) for file, parts in paths.items()}


def _name_records(games: Sequence[Pairing], labels: Mapping[str, str]) -> Cell:
    """Lists records as in `a.pdn #1, #4; b.pdn #2`. A file with no label goes by its name."""
    by_file: dict[str, list[Pairing]] = {}
    for game in games:
        by_file.setdefault(game.file, []).append(game)
    parts = []
    for file, (first, *others) in by_file.items():
        parts += [
            CellPart("; "),
            CellPart(f"{labels.get(file, PurePath(file).name)} #{first.index}".lstrip(), first),
        ]
        for game in others:
            parts += [CellPart(", "), CellPart(f"#{game.index}", game)]
    return parts[1:]
