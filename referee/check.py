"""Transcript to verdict: choose the game, replay, prove."""

import traceback

from referee.errors import Unreadable
from referee.games.protocol import Objection, Replay
from referee.judging.choice import Choice, chosen_game, with_options
from referee.judging.detection import Prefix, detect
from referee.judging.findings import finding, in_order, reading_objections
from referee.judging.readings import weigh_readings
from referee.judging.replaying import replay_under
from referee.judging.results import result_objections
from referee.judging.settings import Settings
from referee.judging.transcript import Transcript
from referee.layouts import is_layout_lost
from referee.notation.records import Record
from referee.rulebook import RuleBook
from referee.verdict import Finding, Outcome, Verdict, status_of
from referee.version import VERSION


class Hearing:
    """One game, judged. `objections` and `findings` run in step.

    With `history`, the replay keeps every ply; with `annotated`, the transcript its comments.
    """

    def __init__(
        self,
        record: Record,
        file: str,
        settings: Settings,
        prefix: Prefix,
        history: bool = False,
        annotated: bool = False,
    ) -> None:
        self.record = record
        self.file = file
        self.settings = settings
        self.transcript = Transcript(record, annotated)
        self.choice: Choice | None = None
        self.replay: Replay | None = None
        self.candidates: tuple[str, ...] = ()
        self.proved_plies: int | None = None
        self.objections: list[Objection] = []
        self.findings: tuple[Finding, ...] = ()
        self.status = "legal"
        try:
            self._hear(prefix, history or settings.prove == "all")
        except Unreadable as error:
            self._give_up(
                Objection("error", error.rule, error.message, None, error.offset, error.tag)
            )
        except Exception as error:
            # A bug costs this game its verdict, but not the games after it.
            where = traceback.extract_tb(error.__traceback__)[-1]
            message = f"a bug in referee, please report it: {error!r} in {where.name}"
            self._give_up(Objection("error", "internal-error", message))
        if self.objections:
            self._conclude()

    @property
    def book(self) -> RuleBook | None:
        return None if self.choice is None else self.choice.book

    @property
    def line(self) -> int:
        start = self.transcript.header.start
        is_titled = 0 < start < len(self.record.text)
        return self.record.place(start)[0] if is_titled else self.record.line

    def verdict(self) -> Verdict:
        choice, replay = self.choice, self.replay
        return Verdict(
            file=self.file,
            index=self.record.index,
            line=self.line,
            game=None if choice is None else choice.book.id,
            game_source=None if choice is None else choice.source,
            candidates=self.candidates,
            options={} if choice is None else dict(choice.book.options),
            version=VERSION,
            status=self.status,
            plies=0 if replay is None else replay.plies,
            tags=self.transcript.tags,
            recorded_result=self.transcript.recorded_result(),
            outcome=self.outcome(),
            findings=self.findings,
            proved_plies=self.proved_plies,
            forced_colours=None if replay is None else replay.forced_colours,
        )

    def outcome(self) -> Outcome | None:
        if self.replay is None or self.replay.end is None:
            return None
        end = self.replay.end
        return Outcome(
            kind=end.kind,
            winner=end.winner,
            ply=self.replay.end_ply,
            rule=end.rule,
            needs_claim=end.needs_claim,
        )

    def replay_with_history(self) -> Replay | None:
        replay, choice = self.replay, self.choice
        is_whole = replay is None or len(replay.history) == replay.plies
        return replay if is_whole or choice is None else self._replay_under(choice, True)

    def _replay_under(self, choice: Choice, history: bool) -> Replay:
        seconds, is_detected = self.settings.proof_seconds, choice.source == "detected"
        return replay_under(self.transcript, choice.book, history, seconds, is_detected)

    def _hear(self, prefix: Prefix, history: bool) -> None:
        transcript, settings = self.transcript, self.settings
        if self.record.trouble:
            raise Unreadable(self.record.trouble, self.record.why)
        if not transcript.tags and self._is_only_words():
            raise Unreadable("syntax", "there is no game here: no tags and no moves", 0)
        choice = chosen_game(transcript.tags, settings)
        replay = None
        if choice is None:
            choice, replay = self._detect(prefix)
        self.choice = choice
        if replay is None or history:
            replay = self._replay_under(choice, history)
        self.replay = replay

        if replay.fault is not None and replay.plies == 0 and self._is_fragment():
            message = "these moves have no tags and no numbers, and cannot open a game: "
            message += "they may have strayed from another"
            replay.fault = Objection(
                "error", "illegible-move", message, offset=transcript.header.start
            )

        objections = self.objections
        objections += replay.remarks
        objections += result_objections(transcript, replay)
        if replay.fault is not None:
            objections.append(replay.fault)
        if replay.fault is None or replay.fault.rule != "illegible-move":
            objections += reading_objections(transcript)
        self._note_the_rules(choice, replay)
        if objections or history:
            self._examine(choice.book, replay)

    def _is_only_words(self) -> bool:
        if self.transcript.header.start >= len(self.record.text):
            return True
        line = self.transcript.movetext().main
        return line.prose >= 0 and not line.moves

    def _is_fragment(self) -> bool:
        parsed = self.transcript.parsed
        is_bare = parsed is not None and parsed.main.numbered < 0 and not self.transcript.tags
        return is_bare and self.record.index > 1

    def _detect(self, prefix: Prefix) -> tuple[Choice, Replay | None]:
        tags = self.transcript.tags
        if "Players" in tags and "White" not in tags:
            message = 'a move list must name its game, as in [Game "goose"]'
            raise Unreadable("unknown-game", message, tag="Players")
        found = detect(self.transcript, prefix)
        self.candidates = found.candidates
        if found.doubt is not None:
            self.objections.append(found.doubt)
        choice = with_options(found.book.id, "detected", tags.get("Options", ""), self.settings)
        return choice, found.replay if choice.book is found.book else None

    def _note_the_rules(self, choice: Choice, replay: Replay) -> None:
        book, end = choice.book, replay.end
        for key in choice.unused:
            message = f"{book.id} has no option {key}, so that is not applied"
            self.objections.append(Objection("note", "option-unused", message))
        if end is not None and not book.rules[end.rule].confirmed:
            message = f"the outcome rests on the rule {end.rule}, which is unconfirmed"
            self.objections.append(Objection("note", "unconfirmed-rule", message, clause=end.rule))
        self._note_partial_rules(book)

    def _note_partial_rules(self, book: RuleBook) -> None:
        rule = book.rules.get("partial-rules")
        if rule is not None and (
            book.spec.get("partial") or is_layout_lost(book, self.transcript.tags)
        ):
            self.objections.append(Objection("note", rule.id, rule.statement, tag="Game"))

    def _examine(self, book: RuleBook, replay: Replay) -> None:
        settings = self.settings
        is_doubted = settings.prove == "all"
        for place, objection in enumerate(self.objections):
            if objection.severity == "violation":
                seconds = settings.proof_seconds
                self.objections[place] = weigh_readings(self.transcript, book, objection, seconds)
            if objection.severity == "violation" or objection.rule == "sideways-exception":
                is_doubted = is_doubted or objection.ply is not None
        if is_doubted and settings.prove != "none":
            # Z3 and the formal statements load only when there is something to prove.
            from referee.judging.proving import proved

            self.objections, self.proved_plies = proved(replay, self.objections, settings)

    def _give_up(self, error: Objection) -> None:
        self.objections, self.replay, self.candidates = [error], None, ()
        if self.choice is not None:
            self._note_partial_rules(self.choice.book)

    def _conclude(self) -> None:
        ignored = self.settings.ignore
        kept = [
            objection
            for objection in self.objections
            if objection.rule not in ignored or objection.severity in ("violation", "error")
        ]
        self.objections = in_order(self.transcript, kept)
        self.findings = tuple([finding(self.transcript, self.replay, o) for o in self.objections])
        self.status = status_of(self.findings)
        if self.status == "unreadable":
            self.choice = None
