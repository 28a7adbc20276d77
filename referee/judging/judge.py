"""Judges one transcript: chooses the rule book, replays the moves, and has Z3 check a foul."""

import traceback
from functools import partial
from typing import Final

from referee.games.plies import Interpretation, Objection, Replay, require_sound_tags
from referee.judging.alternatives import (
    READING_DEPENDENT,
    option_dependent_notes,
    with_alternatives,
)
from referee.judging.choice import GameChoice, chosen_game, with_dated_edition, with_options
from referee.judging.clocks.flags import clock_objections
from referee.judging.clocks.screening import clocks_need_a_look
from referee.judging.detection import Detection, FileStart, detect
from referee.judging.findings import in_order, notation_objections, status_of
from referee.judging.guesses import weigh_guesses
from referee.judging.judgement import Judgement
from referee.judging.misnamed import misnamed_moves
from referee.judging.replaying import careful_mismatch, replay_under, without_disputed
from referee.judging.results import result_objections
from referee.judging.settings import Settings
from referee.judging.tags import tag_objections
from referee.model.deadline import OutOfTime
from referee.model.errors import GarbledMove, Unreadable
from referee.model.kinds import Form, GameSource, Prove, Scope, Severity, Status
from referee.model.limits import PROOF_SECONDS
from referee.model.messages import Citation, Message
from referee.notation.files.records import Record
from referee.notation.no_game import why_no_game
from referee.notation.pdn.lexicon import may_open_a_game
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook, date_of

_CLOCK_RULES: Final = frozenset({"clock-inconsistent", "flag-fall"})


def judge(
    transcript: Transcript,
    settings: Settings,
    file_start: FileStart,
    file: str = "-",
    history: bool = False,
) -> Judgement:
    """Returns the judgement. Bad input, a timeout or a bug becomes an objection, and is not raised.

    With `history`, the replay keeps every ply.
    """
    choice: GameChoice | None = None
    replay: Replay | None = None
    candidates: tuple[str, ...] = ()
    proved_plies: int | None = None
    history = history or settings.prove is Prove.ALL
    try:
        transcript = file_start.renumbered(transcript, settings)
        choice, detection = _choose(transcript, settings, file_start)
        transcript = transcript.in_form(choice.book.FORM)
        if detection is not None and choice.book is detection.book and not history:
            replay = detection.replay
        replay = _replayed(transcript, choice, settings, history, replay)
        if detection is not None and detection.replay is not None and detection.replay.guesses:
            replay = replay._replace(guesses=detection.replay.guesses)
        replayer = partial(_replayed_otherwise, settings, file_start, history)
        reading, replay, objections = weigh_guesses(transcript, replay, replayer, settings)
        if reading is not transcript:
            transcript = reading
            choice, detection = _choose(transcript, settings, file_start)
        objections += _objections(transcript, choice, replay, detection, settings)
        if READING_DEPENDENT in choice.book.rules and READING_DEPENDENT not in settings.ignore:
            objections += option_dependent_notes(transcript, replay, settings.proof_seconds)
        if objections or history:
            objections, proved_plies = _double_checked(transcript, replay, objections, settings)
        candidates = () if detection is None else detection.candidates
    except (Exception, OutOfTime) as error:
        # Even a bug costs only this game its verdict, and not the games after it.
        replay, objections = None, [_as_objection(error)]
        if choice is not None:
            objections += _partial_rules(transcript, choice.book)
    status = Status.LEGAL
    if objections:
        kept = [o for o in objections if o.severity.is_fault or o.rule not in settings.ignore]
        objections = in_order(transcript, kept)
        status = status_of(objections)
    return Judgement(
        transcript,
        file,
        settings,
        None if status is Status.UNREADABLE else choice,
        replay,
        status,
        tuple(objections),
        candidates,
        proved_plies,
    )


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


def replay_with_history(judgement: Judgement) -> Replay | None:
    """The judgement's replay with every ply kept. The game is replayed again if necessary."""
    replay, choice = judgement.replay, judgement.choice
    if replay is None or choice is None:
        return replay
    # A variation may have been skimmed even if no ply of the main line was.
    if len(replay.history) == replay.plies and not replay.moves.variations():
        return replay
    return _replayed(judgement.transcript, choice, judgement.settings, True, None)


def _choose(
    transcript: Transcript, settings: Settings, file_start: FileStart
) -> tuple[GameChoice, Detection | None]:
    tags, failure = transcript.tags, transcript.record.failure
    if failure is not None:
        raise failure
    choice = chosen_game(tags, settings)
    # A move list with no tags is told that it needs its players.
    if choice is None or choice.book.FORM is Form.PDN:
        _require_a_game(transcript)
    if choice is not None:
        return with_dated_edition(choice, date_of(tags)), None
    if "Players" in tags and "White" not in tags:
        message = Message('a move list must name its game, as in [Game "goose"]')
        raise Unreadable("unknown-game", message, tag="Players")
    found = detect(transcript, file_start)
    choice = with_options(found.book, GameSource.DETECTED, tags.get("Options", ""), settings)
    return with_dated_edition(choice, date_of(tags)), found


def _require_a_game(transcript: Transcript) -> None:
    """Raises `Unreadable` for a text with no standard tag, unless its moves can be read."""
    try:
        if not transcript.is_empty():
            return
        error = Unreadable("syntax", Message("there is no game here: no tags and no moves"), 0)
    except GarbledMove as garbled:
        error = garbled
    raise why_no_game(transcript.record.text) or error


def _replayed(
    transcript: Transcript,
    choice: GameChoice,
    settings: Settings,
    history: bool,
    known: Replay | None,
) -> Replay:
    """`known` is the replay, if detection has made it already."""
    is_detected = choice.source is GameSource.DETECTED
    replay = known or replay_under(
        transcript, choice.book, history, settings.proof_seconds, is_detected
    )
    if choice.source is not GameSource.OPTION:
        require_sound_tags(replay.remarks)
    if replay.fault is None or not _is_fragment(transcript):
        return replay
    if replay.plies > 0 and may_open_a_game(replay.moves.written(0, None).text):
        return replay
    message = Message(
        "these moves have no tags and no numbers, and cannot open a game: "
        "they may have strayed from another"
    )
    stray = Objection(Severity.ERROR, "illegible-move", message, offset=transcript.header.start)
    return replay._replace(fault=stray)


def _replayed_otherwise(
    settings: Settings, file_start: FileStart, history: bool, reading: Transcript
) -> Replay | None:
    """Returns the replay of another reading of the record, or None if that cannot be read."""
    try:
        return _replayed(
            reading, _choose(reading, settings, file_start)[0], settings, history, None
        )
    except Unreadable:
        return None


def _is_fragment(transcript: Transcript) -> bool:
    """Is this a record with no tags and no move numbers, after the first of its file?"""
    parsed = transcript.parsed
    is_bare = parsed is not None and parsed.main.numbered < 0 and not transcript.tags
    return is_bare and transcript.record.index > 1


def _objections(
    transcript: Transcript,
    choice: GameChoice,
    replay: Replay,
    detection: Detection | None,
    settings: Settings,
) -> list[Objection]:
    book, fault, end = choice.book, replay.fault, replay.end
    objections = [] if detection is None or detection.doubt is None else [detection.doubt]
    objections += replay.remarks
    objections += result_objections(transcript, replay)
    objections += tag_objections(transcript, replay)
    if transcript.turns:
        objections += misnamed_moves(transcript, replay)
    if clocks_need_a_look(transcript, replay) and not _CLOCK_RULES.issubset(settings.ignore):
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
    objections += _partial_rules(transcript, book)
    return objections


def _partial_rules(transcript: Transcript, book: RuleBook) -> list[Objection]:
    if "partial-rules" not in book.rules or not book.is_partial(transcript.tags):
        return []
    statement = Citation(book.rules["partial-rules"].statement)
    return [Objection(Severity.NOTE, "partial-rules", statement, tag="Game")]


def _double_checked(
    transcript: Transcript, replay: Replay, objections: list[Objection], settings: Settings
) -> tuple[list[Objection], int | None]:
    """Tries each violation under other options, and checks it by the careful replay and by Z3.

    Returns the objections and, if every move is to be proved, how many plies were.
    """
    weighed = [
        with_alternatives(transcript, replay.rules.book, objection, settings.proof_seconds)
        if objection.severity is Severity.VIOLATION
        else objection
        for objection in objections
    ]
    proves_all = settings.prove is Prove.ALL
    needs_check = proves_all or any(o.severity is Severity.VIOLATION for o in objections)
    if needs_check and not replay.rules.has_hidden_facts:
        interpretation = Interpretation(replay.rules, replay.start, replay.moves)
        mismatch = careful_mismatch(
            interpretation, replay, Scope.GAME if proves_all else Scope.MOVE
        )
        if mismatch is not None:
            return without_disputed([*weighed, mismatch]), 0 if proves_all else None
    return _proved(transcript, replay, weighed, settings)


def _proved(
    transcript: Transcript, replay: Replay, objections: list[Objection], settings: Settings
) -> tuple[list[Objection], int | None]:
    needs_check = settings.prove is Prove.ALL or any(o.needs_proof for o in objections)
    if not needs_check or settings.prove is Prove.NONE:
        return objections, None
    # Z3 and the formal statements load only when there is something to prove.
    from referee.judging.proving import proved

    return proved(transcript, replay, objections, settings)


def _as_objection(error: BaseException) -> Objection:
    if isinstance(error, OutOfTime):
        late = Message("the captures of this game could not be searched in the time allowed")
        return Objection(Severity.ERROR, "limit", late, is_timeout=True)
    if isinstance(error, Unreadable):
        return Objection(
            Severity.ERROR,
            error.rule,
            error.message,
            offset=error.offset,
            tag=error.tag,
            is_garbled_move=isinstance(error, GarbledMove),
        )
    message = Message(
        "a bug in referee, please report it: {error} in {function}",
        error=repr(error),
        function=traceback.extract_tb(error.__traceback__)[-1].name,
    )
    return Objection(Severity.ERROR, "internal-error", message)
