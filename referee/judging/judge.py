"""Transcript to verdict: choose the game, replay, prove."""

import traceback

from referee.games.protocol import Objection, Replay
from referee.judging.choice import Choice, chosen_game, with_options
from referee.judging.detection import Prefix, detect
from referee.judging.findings import in_order, reading_objections, status_of
from referee.judging.judgement import Judgement
from referee.judging.readings import weigh_readings
from referee.judging.replaying import replay_under
from referee.judging.results import result_objections
from referee.judging.settings import Settings
from referee.model.errors import Unreadable
from referee.model.kinds import Status
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook
from referee.rules.layouts import is_layout_lost


def judge(
    transcript: Transcript,
    settings: Settings,
    prefix: Prefix,
    file: str = "-",
    history: bool = False,
) -> Judgement:
    """With `history`, the replay keeps every ply."""
    h = _Hearing(transcript, settings, prefix, history)
    objections = tuple(h.objections)
    return Judgement(
        transcript,
        file,
        settings,
        h.choice,
        h.replay,
        h.status,
        objections,
        h.candidates,
        h.proved_plies,
    )


def replay_with_history(judgement: Judgement) -> Replay | None:
    replay, choice = judgement.replay, judgement.choice
    if replay is None or choice is None or len(replay.history) == replay.plies:
        return replay
    seconds, is_detected = judgement.settings.proof_seconds, choice.source == "detected"
    return replay_under(judgement.transcript, choice.book, True, seconds, is_detected)


class _Hearing:
    def __init__(
        self,
        transcript: Transcript,
        settings: Settings,
        prefix: Prefix,
        history: bool = False,
    ) -> None:
        self.record = transcript.record
        self.settings = settings
        self.transcript = transcript
        self.choice: Choice | None = None
        self.replay: Replay | None = None
        self.candidates: tuple[str, ...] = ()
        self.proved_plies: int | None = None
        self.objections: list[Objection] = []
        self.status = Status.LEGAL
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

    def _replay_under(self, choice: Choice, history: bool) -> Replay:
        seconds, is_detected = self.settings.proof_seconds, choice.source == "detected"
        return replay_under(self.transcript, choice.book, history, seconds, is_detected)

    def _hear(self, prefix: Prefix, history: bool) -> None:
        transcript, settings = self.transcript, self.settings
        if self.record.failure is not None:
            raise self.record.failure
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
        self.status = status_of(self.objections)
        if self.status == "unreadable":
            self.choice = None
