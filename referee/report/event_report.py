"""What an event's report says around its tables, in the reader's language."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import PurePath
from typing import NamedTuple

from referee.model.messages import Message, Series, Words, game_count, shown
from referee.report.crosstable import Cell, Layout, Part, layout_of, points_text, tie_break_heading
from referee.tournaments.event import Event, EventFinding, MeetingKind, Pairing
from referee.tournaments.findings import players_words
from referee.tournaments.regulations import Points


class Remark(NamedTuple):
    """An item of a list under the tables. `places` are its records."""

    title: str
    places: Cell
    text: str
    finding: EventFinding | None = None


class EventReport(NamedTuple):
    """`caution` goes above the tables, and may be empty. `notes` and `sections` go below them.

    `has_open_ties` if ranks are shared and no tie-break was asked for.
    """

    summary: str
    facts: list[tuple[str, str]]
    caution: str
    notes: list[str]
    has_open_ties: bool
    sections: list[tuple[str, list[Remark]]]


def event_report(event: Event) -> EventReport:
    summary: list[Words] = [Message("{games} read.", games=game_count(event.records))]
    if not event.changes:
        summary.append(Message("The rulings change no result."))
    has_ties = len({row.rank for row in event.standings}) < len(event.standings)
    return EventReport(
        summary=shown(Series(tuple(summary))),
        facts=[(shown(label), shown(value)) for label, value in _facts(event)],
        caution=_caution(event),
        notes=[shown(note) for note in (*_legend(event, has_ties), *event.remarks)],
        has_open_ties=has_ties and not event.regulations.tie_breaks,
        sections=[(shown(heading), remarks) for heading, remarks in _sections(event) if remarks],
    )


def _facts(event: Event) -> Iterator[tuple[Words, object]]:
    regulations = event.regulations
    if event.dates:
        yield Message("Date"), " – ".join(event.dates)
    if event.game_points is None:
        yield Message("Points"), _points_words(event.points)
    else:
        yield Message("Match points"), _points_words(event.points)
        yield Message("Game points (GP)"), _points_words(event.game_points)
    if regulations.tie_breaks:
        numbered = enumerate(regulations.tie_breaks, 1)
        named = tuple(Series((tie_break_heading(n), name)) for n, name in numbered)
        yield Message("Tie-breaks"), Series(named, ", ")
    if regulations.arbiter:
        yield Message("Arbiter"), regulations.arbiter


def _points_words(points: Points) -> Words:
    win, draw, loss = map(points_text, points)
    return Message("win {win}, draw {draw}, loss {loss}", win=win, draw=draw, loss=loss)


def _caution(event: Event) -> str:
    if not event.lacks_games:
        return ""
    if any(finding.rule == "missing-games" for finding in event.findings):
        return shown(Message("Games are missing, so the tie-breaks are unsure."))
    return shown(
        Message("Games are missing: some players have fewer results than the event gives.")
    )


def _legend(event: Event, has_ties: bool) -> Iterator[Words]:
    meetings = [meeting for row in event.standings for meeting in row.meetings]
    if meetings and layout_of(event) is not Layout.GRID:
        yield Message("Each result shows the points, and the opponent's number in brackets.")
    if any(len(meeting.games) > 1 for meeting in meetings):
        yield Message("The games of a match follow it in square brackets.")
    if any(game.kind is MeetingKind.FORFEIT for meeting in meetings for game in meeting.games):
        yield Message("F marks a forfeit.")
    if any(meeting.points is None for meeting in meetings):
        yield Message("* marks a game with no result.")
    if has_ties:
        yield Message("Players who are level share a rank.")


def _sections(event: Event) -> list[tuple[Words, list[Remark]]]:
    labels = _file_labels(event.games)

    def about(game: Pairing, text: Words) -> Remark:
        title = players_words(game)
        if game.round.strip("?-"):
            title = Message("{game}, round {round}", game=title, round=game.round)
        return Remark(shown(title), _places([game], labels), shown(text))

    changes = [about(game, _change(game, why)) for game, why in event.changes]
    uncounted = [about(game, why) for game, why in event.uncounted]
    findings = [
        Remark(f.rule, _places(f.games, labels), shown(f.message), f) for f in event.findings
    ]
    return [
        (Message("What the rulings change"), changes),
        (Message("Not counted"), uncounted),
        (Message("For the arbiter to look at"), findings),
    ]


def _change(game: Pairing, why: Words) -> Words:
    old, new, ruling = game.recorded or "*", game.result or "*", game.ruling
    if ruling is None:
        return Message("{old} becomes {new}. {why}", old=old, new=new, why=why)
    time = f"{ruling.ruled[:16].replace('T', ' ')} UTC"
    return Message(
        "{old} becomes {new} by ruling {ruling} ({given}). {why}",
        old=old,
        new=new,
        ruling=ruling.id,
        given=", ".join(filter(None, (time, ruling.arbiter))),
        why=why,
    )


def _file_labels(games: Iterable[Pairing]) -> dict[str, str]:
    """Each file without the folder that they all share. Empty if there is only one."""
    paths = {file: PurePath(file).parts for file in {game.file for game in games}}
    levels = zip(*paths.values(), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return {file: "/".join(parts[shared:]) for file, parts in paths.items()}


def _places(games: Sequence[Pairing], labels: Mapping[str, str]) -> Cell:
    """`a.pdn #1, #4; b.pdn #2`. A file of another event is shown by its name."""
    by_file: dict[str, list[Pairing]] = {}
    for game in games:
        by_file.setdefault(game.file, []).append(game)
    parts = []
    for file, (first, *others) in by_file.items():
        parts += [
            Part("; "),
            Part(f"{labels.get(file, PurePath(file).name)} #{first.index}".lstrip(), first),
        ]
        for game in others:
            parts += [Part(", "), Part(f"#{game.index}", game)]
    return parts[1:]
