"""Judges one transcript in three stages: replay, explain and prove.

`replay_game` chooses the rule book, plays the moves, and finds the status and the result.
`explain_game` adds what other options and variants make of the game, and changes neither.
`prove_game` has Z3 check the engine, and changes them only if it finds a bug. `judge` runs all
three. A caller that needs less stops sooner.

>>> transcript = Transcript(Record('[GameType "20"] 1. 32-28 19-23 2. 37-32 *'))
>>> replayed = replay_game(transcript, Settings(), FileStart())
>>> replayed.status.value, replayed.objections[0].rule, replayed.objections[0].proof
('illegal', 'capture-required', None)
>>> proof = prove_game(explain_game(replayed)).objections[0].proof
>>> proof.result.value, proof.witness
('confirmed', '28x19')

No stage raises: bad input, a timeout or a bug becomes the judgement's `failure`.
"""

import traceback
from functools import partial
from typing import TYPE_CHECKING, Final

from referee.games.plies import Objection, Replay
from referee.judging.alternatives import (
    READING_DEPENDENT,
    is_foul,
    name_alternatives,
    note_option_dependence,
    try_unconfirmed_options,
)
from referee.judging.choice import GameChoice, choose_game, with_dated_edition, with_options
from referee.judging.clocks.screening import clocks_need_a_look
from referee.judging.detection import Detection, FileStart, detect_variant
from referee.judging.findings import notation_objections
from referee.judging.guesses import weigh_guesses
from referee.judging.judgement import Judgement
from referee.judging.misnamed import find_misnamed_moves
from referee.judging.replaying import compare_replays, replay_under, without_disputed
from referee.judging.results import result_objections
from referee.judging.settings import Settings
from referee.judging.tags import tag_objections
from referee.model.deadline import OutOfTime
from referee.model.errors import GarbledMove, Unreadable
from referee.model.kinds import Form, GameSource, Prove, Scope, Severity, Status
from referee.model.limits import PROOF_SECONDS
from referee.model.messages import Citation, Message
from referee.notation.files.records import Record
from referee.notation.no_game import diagnose_text
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook, date_of

if TYPE_CHECKING:
    from referee.judging.proving import Audit

_CLOCK_RULES: Final = frozenset({"clock-inconsistent", "flag-fall"})


def judge(
    transcript: Transcript,
    settings: Settings,
    file_start: FileStart,
    file: str = "-",
    history: bool = False,
) -> Judgement:
    """Runs all three stages. With `history`, the replay keeps every ply."""
    return prove_game(explain_game(replay_game(transcript, settings, file_start, file, history)))


def replay_game(
    transcript: Transcript,
    settings: Settings,
    file_start: FileStart,
    file: str = "-",
    history: bool = False,
) -> Judgement:
    """Runs the first stage, which finds every fault. With `history`, the replay keeps every ply."""
    choice: GameChoice | None = None
    history = history or settings.prove is Prove.ALL
    try:
        transcript = file_start.renumbered(transcript, settings)
        choice, detection = _choose_book(transcript, settings, file_start)
        transcript = transcript.in_form(choice.book.FORM)
        replay = _replay_choice(transcript, choice, settings, history, detection)
        replayer = partial(_replay_other_reading, settings, file_start, history)
        reading, replay, objections = weigh_guesses(transcript, replay, replayer, settings)
        if reading is not transcript:
            transcript = reading
            choice, detection = _choose_book(transcript, settings, file_start)
        objections += _collect_objections(transcript, choice, replay, settings)
        candidates = () if detection is None else detection.candidates
        judgement = Judgement(
            transcript, file, settings, choice, replay, Status.LEGAL, (), candidates, None, None
        )
        if not objections:
            return judgement
        book, seconds = replay.rules.book, settings.proof_seconds
        return judgement.with_objections(
            [try_unconfirmed_options(transcript, book, o, seconds) for o in objections]
        )
    except (Exception, OutOfTime) as error:
        return _record_failure(error, transcript, file, settings, choice)


def explain_game(judgement: Judgement) -> Judgement:
    """Runs the second stage, which tries the game under other options and variants.

    Each foul gets its `legal_under`. Where a book's source is vague, a legal game gets a note on
    each option under which it is not legal.
    """
    replay, transcript, settings = judgement.replay, judgement.transcript, judgement.settings
    if replay is None:
        return judgement
    book, objections, seconds = replay.rules.book, judgement.objections, settings.proof_seconds
    is_vague = READING_DEPENDENT in book.rules and READING_DEPENDENT not in settings.ignore
    if not is_vague and not any(is_foul(o) for o in objections):
        return judgement
    try:
        explained = [name_alternatives(transcript, book, o, seconds) for o in objections]
        notes = note_option_dependence(transcript, replay, seconds) if is_vague else []
        return judgement.with_objections(explained + notes)
    except (Exception, OutOfTime) as error:
        return _record_failure(error, transcript, judgement.file, settings, judgement.choice)


def prove_game(judgement: Judgement, audit: "Audit | None" = None) -> Judgement:
    """Runs the third stage, in which the careful replay and then Z3 check the engine.

    Z3 checks what the settings ask for. Given an `audit`, it follows the game from the start in
    that audit, which the caller can then take further. The judgement must then have its history.
    """
    replay, settings, objections = judgement.replay, judgement.settings, judgement.objections
    is_whole = audit is not None or settings.prove is Prove.ALL
    if replay is None or not (is_whole or objections):
        return judgement
    try:
        if (is_whole or any(is_foul(o) for o in objections)) and not replay.rules.has_hidden_facts:
            mismatch = compare_replays(replay, Scope.GAME if is_whole else Scope.MOVE)
            if mismatch is not None:
                disputed = judgement.with_objections(without_disputed([*objections, mismatch]))
                return disputed._replace(proved_plies=0 if is_whole else None)
        if settings.prove is Prove.NONE or not (is_whole or any(o.needs_proof for o in objections)):
            return judgement
        # Z3 and the formal statements load only when there is something to prove.
        from referee.judging.proving import prove_objections

        return prove_objections(judgement, replay, audit)
    except (Exception, OutOfTime) as error:
        transcript = judgement.transcript
        return _record_failure(error, transcript, judgement.file, settings, judgement.choice)


def judge_text(
    text: str,
    book: RuleBook,
    prove: Prove = Prove.VIOLATIONS,
    history: bool = True,
    seconds: float = PROOF_SECONDS,
) -> Judgement:
    """Judges one game that referee itself wrote, under a known book. Its comments are kept."""
    settings = Settings(prove=prove, proof_seconds=seconds).under(book)
    return judge(Transcript(Record(text), annotated=True), settings, FileStart(), history=history)


def replay_text(text: str, book: RuleBook, history: bool = False) -> Judgement:
    """Runs only the first stage of `judge_text`."""
    transcript = Transcript(Record(text), annotated=True)
    return replay_game(transcript, Settings().under(book), FileStart(), history=history)


def replay_with_history(judgement: Judgement) -> Replay | None:
    """Returns the judgement's replay with every ply kept, replaying the game if necessary."""
    replay, choice = judgement.replay, judgement.choice
    if replay is None or choice is None:
        return replay
    # A variation may have been skimmed even if no ply of the main line was.
    if len(replay.history) == replay.plies and not replay.moves.variations():
        return replay
    return _replay_choice(judgement.transcript, choice, judgement.settings, True, None)


def _choose_book(
    transcript: Transcript, settings: Settings, file_start: FileStart
) -> tuple[GameChoice, Detection | None]:
    """Returns the game's rule book, and its detection if neither settings nor tags name it."""
    tags, failure = transcript.tags, transcript.record.failure
    if failure is not None:
        raise failure
    choice = choose_game(tags, settings)
    # A move list with no tags is told that it needs its players.
    if choice is None or choice.book.FORM is Form.PDN:
        _require_a_game(transcript)
    if choice is not None:
        return with_dated_edition(choice, date_of(tags)), None
    if "Players" in tags and "White" not in tags:
        message = Message('a move list must name its game, as in [Game "goose"]')
        raise Unreadable("unknown-game", message, tag="Players")
    found = detect_variant(transcript, file_start)
    choice = with_options(found.book, GameSource.DETECTED, tags.get("Options", ""), settings)
    return with_dated_edition(choice, date_of(tags)), found


def _require_a_game(transcript: Transcript) -> None:
    """Checks that a text has a standard tag or readable moves, or raises `Unreadable`."""
    try:
        if not transcript.is_empty():
            return
        error = Unreadable("syntax", Message("there is no game here: no tags and no moves"), 0)
    except GarbledMove as garbled:
        error = garbled
    raise diagnose_text(transcript.record.text) or error


def _replay_choice(
    transcript: Transcript,
    choice: GameChoice,
    settings: Settings,
    history: bool,
    detection: Detection | None,
) -> Replay:
    """Returns the replay, with the guesses of detection, whose own replay is used if it fits."""
    detected = None if detection is None else detection.replay
    is_known = detection is not None and choice.book is detection.book and not history
    is_detected = choice.source is GameSource.DETECTED
    replay = (detected if is_known else None) or replay_under(
        transcript, choice.book, history, settings.proof_seconds, is_detected
    )
    if replay.broken_tag is not None and choice.source is not GameSource.OPTION:
        raise replay.broken_tag.with_traceback(None)
    if detected is not None and detected.guesses:
        return replay._replace(guesses=detected.guesses)
    return replay


def _replay_other_reading(
    settings: Settings, file_start: FileStart, history: bool, reading: Transcript
) -> Replay | None:
    """Returns the replay of another reading of the record, or None if that cannot be read."""
    try:
        choice, detection = _choose_book(reading, settings, file_start)
        return _replay_choice(reading, choice, settings, history, detection)
    except Unreadable:
        return None


def _collect_objections(
    transcript: Transcript,
    choice: GameChoice,
    replay: Replay,
    settings: Settings,
) -> list[Objection]:
    book, fault, end = choice.book, replay.fault, replay.end
    objections = list(replay.remarks)
    objections += result_objections(transcript, replay)
    objections += tag_objections(transcript, replay)
    if transcript.turns:
        objections += find_misnamed_moves(transcript, replay)
    if clocks_need_a_look(transcript, replay) and not _CLOCK_RULES.issubset(settings.ignore):
        # Most runs have no such game, and start sooner without this import.
        from referee.judging.clocks.flags import clock_objections

        objections += clock_objections(transcript, replay)
    if fault is not None:
        objections.append(fault)
    if fault is None or fault.rule != "illegible-move":
        objections += notation_objections(transcript)
    for key in choice.unused:
        message = Message(
            "{game} has no option {key}, so that is not applied",
            game=Citation(book.id),
            key=Citation(key),
        )
        objections.append(Objection(Severity.NOTE, "option-unused", message))
    if end is not None and not book.is_confirmed(end.rule):
        message = Message(
            "the outcome rests on the rule {rule}, which is unconfirmed", rule=end.rule
        )
        objections.append(Objection(Severity.NOTE, "unconfirmed-rule", message, clause=end.rule))
    objections += _note_partial_rules(transcript, book)
    return objections


def _note_partial_rules(transcript: Transcript, book: RuleBook) -> list[Objection]:
    if "partial-rules" not in book.rules or not book.is_partial(transcript.tags):
        return []
    statement = Citation(book.rules["partial-rules"].statement)
    return [Objection(Severity.NOTE, "partial-rules", statement, tag="Game")]


def _record_failure(
    error: BaseException,
    transcript: Transcript,
    file: str,
    settings: Settings,
    choice: GameChoice | None,
) -> Judgement:
    """Returns the judgement that an error leaves, so that even a bug costs only this one game."""
    objections = [_as_objection(error)]
    if choice is not None:
        objections += _note_partial_rules(transcript, choice.book)
    failure = error.with_traceback(None)
    failed = Judgement(
        transcript, file, settings, choice, None, Status.UNREADABLE, (), (), None, failure
    )
    return failed.with_objections(objections)


def _as_objection(error: BaseException) -> Objection:
    if isinstance(error, OutOfTime):
        late = Message("the captures of this game could not be searched in the time allowed")
        return Objection(Severity.ERROR, "limit", late)
    if isinstance(error, Unreadable):
        return Objection(
            Severity.ERROR, error.rule, error.message, offset=error.offset, tag=error.tag
        )
    message = Message(
        "a bug in referee, please report it: {error} in {function}",
        error=repr(error),
        function=traceback.extract_tb(error.__traceback__)[-1].name,
    )
    return Objection(Severity.ERROR, "internal-error", message)
