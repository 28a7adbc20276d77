"""What `export` does with one game: it selects it, cleans it and writes it, or rejects it."""

from collections.abc import Mapping
from typing import NamedTuple

from attrs import Factory, evolve, frozen

from referee.batch.tasks import Task
from referee.games.position_search import PositionSearch, has_position
from referee.judging.detection import FileStart
from referee.judging.identity import Identity, identity_of
from referee.judging.judge import explain_game, replay_game
from referee.judging.judgement import Judgement
from referee.judging.results import ruling_in_tag
from referee.judging.selection import Selection
from referee.judging.settings import Settings
from referee.model.dates import DateOrder
from referee.model.kinds import Severity, Status
from referee.model.messages import shown
from referee.model.people import SettledNames, player_in, who_is_who
from referee.notation.files.records import Record, transcript_hash
from referee.notation.transcript import Transcript
from referee.operations.export.dates import open_separator, with_dates_in_order
from referee.operations.export.rejects import describe_finding, self_contained_text
from referee.operations.export.ruled import apply_rulings
from referee.report.pdn.game import PdnStyle, RuledGame, write_pdn
from referee.report.pdn.tags import is_variant_in_doubt
from referee.rulings.in_force import InForce

_NAME_TAGS = ("White", "Black", "P1", "P2")
# The warnings that ask for an arbiter. A game with a Ruling tag has had one.
_ANSWERED_BY_RULING = ("flag-fall", "played-past-draw", "position-replaced", "result-conflict")
# Of two copies, the one with a ruling is kept, whatever else the other has.
_FULLNESS_OF_RULING = 1 << 40


class ExportedGame(NamedTuple):
    """What `export` makes of one selected game. Only a legal or mended game has a clean `text`.

    `findings` has the severity and rule of each finding. `doubts` words the warnings of a legal
    game, or the fault of any other. `recorded` is the text for the rejects, if it may be needed.
    `names` are those of `--same-player` that were found in it.
    """

    status: Status
    findings: list[tuple[str, str]]
    place: str
    doubts: list[str]
    recorded: str = ""
    text: str = ""
    event: str = ""
    identity: Identity | None = None
    is_repaired: bool = False
    is_ruled: bool = False
    names: tuple[str, ...] = ()


class Undated(NamedTuple):
    """A game whose date may have the day or the month first, which the rest of its file decides.

    `by_order` has the game's export under each order, and under None with the date as written.
    """

    separator: str
    by_order: dict[DateOrder | None, ExportedGame | None]


class _Game(NamedTuple):
    """A game as it was `recorded`, as it is after any repair, and what the log says of it."""

    recorded: Judgement
    judgement: Judgement
    in_force: InForce | None
    ruled: RuledGame | None


@frozen(kw_only=True)
class ExportTask(Task[ExportedGame | Undated | None]):
    """The task that selects and cleans each game for `export`.

    `rulings` has those in force, by the hash of each record's text. A game that is not legal is
    selected by its tags alone, since its moves cannot be trusted.
    """

    selection: Selection
    searches: tuple[PositionSearch, ...]
    style: PdnStyle
    settled: SettledNames
    as_event: str | None
    repairs: bool
    identifies: bool
    keeps_rejects: bool
    rulings: Mapping[bytes, InForce] = Factory(dict)

    ANNOTATES = True

    def replay(
        self, transcript: Transcript, settings: Settings, file_start: FileStart, file: str
    ) -> Judgement | None:
        tags = transcript.tags
        if not self._takes_tags(tags) and open_separator(tags) is None:
            return None
        return replay_game(transcript, settings, file_start, file)

    def result(self, judgement: Judgement) -> ExportedGame | Undated | None:
        key = transcript_hash(judgement.record.text) if self.rulings else b""
        return self.export_game(judgement, self.rulings.get(key))

    def export_game(
        self, recorded: Judgement, in_force: InForce | None
    ) -> ExportedGame | Undated | None:
        """Returns what becomes of a game under these rulings. None if it is not selected."""
        judgement, ruled = self._repair_game(recorded, in_force), None
        if in_force is not None:
            ruled = apply_rulings(judgement, in_force)
        game, tags = _Game(recorded, judgement, in_force, ruled), judgement.transcript.tags
        plain, separator = self._export_with_tags(game, tags), open_separator(tags)
        if separator is None or recorded.record.failure is not None:
            return plain
        by_order: dict[DateOrder | None, ExportedGame | None] = {None: plain}
        for order in DateOrder:
            by_order[order] = self._export_with_tags(game, with_dates_in_order(tags, order))
        is_same = all(each == plain for each in by_order.values())
        return plain if is_same else Undated(separator, by_order)

    def _repair_game(self, judgement: Judgement, in_force: InForce | None) -> Judgement:
        """Returns the game with its one certain repair, if that is asked for, or else as it is."""
        if not self.repairs or judgement.status is Status.LEGAL or is_variant_in_doubt(judgement):
            return judgement
        if in_force is not None and (in_force.choosing or in_force.cautioning):
            return judgement  # The arbiter has ruled on the move, so it was played.
        from referee.repairs.one_sheet import apply_certain_repair

        return apply_certain_repair(judgement) or judgement

    def _export_with_tags(self, game: _Game, tags: dict[str, str]) -> ExportedGame | None:
        """Returns the game's export under these tags, or None if it is not selected."""
        judgement, ruled = game.judgement, game.ruled
        if not self._takes_tags(tags) or not self._takes_result(game):
            return None
        names, found = self._settle_names(tags)
        tags = tags | names | ({"Event": self.as_event} if self.as_event else {})
        text = ""
        if ruled is not None and ruled.is_writable:
            # What is published must check as legal, so the written game is judged too.
            text = write_pdn(judgement, self.style, tags, ruled)
            judgement = _judge_as_written(text, judgement)
        if judgement.status is not Status.LEGAL:
            return self._reject_game(game, judgement.status, found)
        if not self._takes_moves(judgement):
            return None
        findings, doubts = _list_open_findings(game, judgement)
        return ExportedGame(
            status=Status.LEGAL,
            findings=findings,
            place=_place_of(game.recorded),
            doubts=doubts,
            recorded=self._write_for_rejects(game) if doubts or self.identifies else "",
            text=text or write_pdn(judgement, self.style, tags),
            event=tags.get("Event", ""),
            identity=_identify_game(judgement, tags, bool(text)) if self.identifies else None,
            is_repaired=game.judgement is not game.recorded,
            is_ruled=bool(text),
            names=found,
        )

    def _reject_game(self, game: _Game, status: Status, names: tuple[str, ...]) -> ExportedGame:
        """Returns the export of a game that is not legal: its faults, and no clean text."""
        judgement = game.recorded
        findings: list[tuple[str, str]] = [(o.severity, o.rule) for o in judgement.objections]
        doubts = [
            describe_finding(finding)
            for finding in (judgement.findings() if self.keeps_rejects else ())
            if finding.severity.is_fault or finding.rule == "variant-uncertain"
        ]
        if game.ruled is not None:
            doubts.append(f"result in force {game.ruled.result.token or '*'}: {game.ruled.words}")
        place, recorded = _place_of(judgement), self._write_for_rejects(game)
        return ExportedGame(status, findings, place, doubts, recorded, names=names)

    def _write_for_rejects(self, game: _Game) -> str:
        return self_contained_text(game.recorded) if self.keeps_rejects else ""

    def _settle_names(self, tags: Mapping[str, str]) -> tuple[dict[str, str], tuple[str, ...]]:
        """Returns the name tags that `--same-player` settles, and which of its names they had."""
        if not self.settled.shown_as:
            return {}, ()
        players = {tag: player_in(tags, tag, tags[tag]) for tag in _NAME_TAGS if tag in tags}
        people = who_is_who([list(players.values())], self.settled)
        persons = {
            tag: people[p] for tag, p in players.items() if p in people and people[p].settled
        }
        found = tuple(name for person in persons.values() for name in person.settled)
        return {tag: person.name for tag, person in persons.items()}, found

    def _takes_tags(self, tags: dict[str, str]) -> bool:
        """Returns whether the selectors take these tags, as written or with names settled."""
        takes = self.selection.takes_tags
        return takes(tags) or takes(tags | self._settle_names(tags)[0])

    def _takes_result(self, game: _Game) -> bool:
        if self.selection.result is None:
            return True
        if game.ruled is not None:
            return self.selection.takes_result(game.ruled.result.token)
        judgement = game.judgement
        return self.selection.takes_result(
            judgement.result() or judgement.transcript.recorded_result()
        )

    def _takes_moves(self, judgement: Judgement) -> bool:
        replay = judgement.replay
        if replay is None or replay.plies < self.selection.min_plies:
            return False
        return all(has_position(search, replay) for search in self.searches)


def _judge_as_written(text: str, source: Judgement) -> Judgement:
    """Judges an exported text by its own tags, as a reader will. A user's book must be named."""
    settings = Settings(ignore=source.settings.ignore)
    if source.book is not None and not source.book.spec.is_shipped:
        settings = settings.under(source.book)
    return explain_game(replay_game(Transcript(Record(text)), settings, FileStart()))


def _place_of(judgement: Judgement) -> str:
    return f"{judgement.file}:{judgement.transcript.first_line()}"


def _list_open_findings(game: _Game, written: Judgement) -> tuple[list[tuple[str, str]], list[str]]:
    """Returns the severity and rule of each finding that is still open, and words its warnings."""
    findings: list[tuple[str, str]] = [(o.severity, o.rule) for o in written.objections]
    doubts = []
    if findings and ruling_in_tag(written.transcript):
        findings = [finding for finding in findings if finding[1] not in _ANSWERED_BY_RULING]
    if any(severity is Severity.WARNING for severity, _ in findings):
        doubts = [
            describe_finding(finding if written is game.recorded else evolve(finding, line=None))
            for finding in written.findings()
            if finding.severity is Severity.WARNING and (finding.severity, finding.rule) in findings
        ]
    if game.in_force is not None and game.in_force.conflict_words is not None:
        findings.append((Severity.WARNING, "ruling-conflict"))
        doubts.append(f"warning: {shown(game.in_force.conflict_words)} (ruling-conflict)")
    return findings, doubts


def _identify_game(
    judgement: Judgement, tags: Mapping[str, str], is_ruled: bool
) -> Identity | None:
    """Returns the game's identity under its cleaned tags.

    A ruling settles the result, so a copy that has another does not disagree with it.
    """
    identity = identity_of(judgement, tags)
    if identity is None or not is_ruled:
        return identity
    facts = identity.facts._replace(result="")
    return identity._replace(facts=facts, fullness=identity.fullness + _FULLNESS_OF_RULING)
