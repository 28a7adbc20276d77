"""Has Z3 check the engine's rulings: on a game, on a claim, or on a single move."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any

from attrs import evolve

from referee.games.plies import Interpretation, Objection, Ply, Replay, WrittenMove
from referee.games.protocol import AnyRules
from referee.games.registry import family_of
from referee.games.replay import objection_to, plies_of
from referee.judging.findings import in_order, status_of
from referee.judging.judgement import Judgement
from referee.judging.replaying import careful_mismatch, without_disputed
from referee.judging.settings import Settings
from referee.model.deadline import OutOfTime
from referee.model.kinds import ProofResult, Prove, Scope, Severity
from referee.model.messages import Message, Words, and_list, player_name
from referee.model.verdict import Proof
from referee.notation.fen import after_setup
from referee.notation.transcript import Transcript
from referee.proof.game_prover import Counted, Disagreement, GameProver, ProvedPly
from referee.proof.smt import End
from referee.proof.statement import Statement


def statement_of(rules: AnyRules) -> Statement:
    """The formal statement of a game, from its rule book and what its tags say of the board."""
    formal = family_of(rules.book).formal_statement()
    statement: Statement = formal.statement(rules.book, rules.equipment)
    return statement


class Audit:
    """Z3's check of a game, a step at a time. Call `start` or `assume` first.

    `objections` collects the timeouts and disagreements. After a timeout the audit goes on from the
    engine's position, at the scope `move`. After a disagreement it checks nothing more.
    """

    def __init__(self, rules: AnyRules, seconds: float, is_certifying: bool = False) -> None:
        self.rules = rules
        self.prover = GameProver(statement_of(rules), seconds, is_certifying)
        self.scope = Scope.MOVE
        self.proved_plies = 0
        self.objections: list[Objection] = []
        self.refused: ProvedPly | None = None
        self.end: End | None = None
        self.counted: list[Counted] = []
        self._tags: dict[str, str] = {}
        self._set_ups: dict[int, list[str]] = {}
        self._latest_state: Any = None
        self._written_moves = 0
        self._states: dict[int, Any] = {}

    @property
    def disagreement(self) -> Objection | None:
        return next((o for o in self.objections if o.severity is Severity.ERROR), None)

    def assume(self, state: Any) -> None:
        """Takes the engine's state on trust, which narrows the scope to `move`."""
        self.scope = Scope.MOVE
        self.prover.assume(state)

    def start(self, transcript: Transcript, replay: Replay) -> None:
        """Checks the engine's start against the position that the transcript gives."""
        self.scope, self._tags = Scope.GAME, transcript.tags
        self._latest_state = replay.start
        for index, _, text in transcript.movetext().main.set_ups if replay.moves.set_ups() else ():
            self._set_ups.setdefault(index, []).append(text)
        position = transcript.tags.get(self.rules.book.FORM.position_tag, "").strip() or None
        with self._checking(Message("the set-up"), Message("it is sound"), replay.start):
            self.prover.set_up(replay.start, position, self._tags)

    def follow(self, plies: Sequence[Ply]) -> None:
        for ply in plies:
            if self.disagreement is None:
                self.advance(ply)

    def forget_set_ups(self) -> None:
        """Drops the remaining set-ups, because the next move is not the one in the record."""
        self._set_ups = {}

    def arrive(self, state: Any, ply: Ply | None = None) -> None:
        """Checks that the moves so far, and any set-up after them, lead to the engine's state."""
        with self._checking(Message("the position"), Message("it is sound"), state, ply):
            if self._written_moves in self._set_ups:
                checked = self.rules.position(self._latest_state)
                position = reduce(after_setup, self._set_ups.pop(self._written_moves), checked)
                self.prover.set_up(state, position, self._tags)
            else:
                self.prover.expect(state)

    def advance(self, ply: Ply) -> None:
        """Checks one ply and plays it. A ply with no `exact` move is a foul that stands."""
        self.arrive(ply.before, ply)
        self._written_moves += ply.width
        self._latest_state = ply.after
        self._states |= {ply.number - 1: ply.before, ply.number: ply.after}
        if self.disagreement is not None:
            return
        claim = Message("it stands") if ply.exact is None else Message("it is legal")
        with self._checking(ply.text, claim, ply.after, ply):
            if ply.exact is None:
                self.prover.let_stand(ply.text, ply.move, ply.after)
            else:
                self.prover.play(ply.text, ply.move, ply.after)
            self.proved_plies += 1

    def prove_objection(self, objection: Objection, ply: Ply) -> Objection:
        """Returns the objection to a move in the present position, with its proof.

        For a violation, Z3 must find the move illegal. For any other objection it must find the
        move legal. The move is not played.
        """
        prover = self.prover
        is_foul = objection.severity is Severity.VIOLATION
        claim = Message("it is legal")
        if is_foul:
            claim = Message(
                "it breaks {rule} ({reason})", rule=objection.rule, reason=objection.message
            )
        try:
            if is_foul:
                self.refused = prover.refuse(ply.text, ply.move, objection.rule)
                ruling = self.refused.answers[0]
            else:
                ruling = prover.allow(ply.move, ply.after)[0]
            witness = prover.witness(ruling)
        except OutOfTime:
            return self.unproved(objection)
        except Disagreement as disagreement:
            self.objections.append(self._disputed(objection, ply.text, claim, disagreement))
            return self.objections[-1]
        return evolve(objection, proof=self.proof(ProofResult.CONFIRMED, ruling.core, witness))

    def check_ending(self, state: Any) -> None:
        """Checks that Z3 and the engine agree on whether the game ends here, and on who wins."""
        end, players = self.rules.ending(state), self.rules.players
        by_engine = (None, None) if end is None else (end.rule, end.winner)
        with self._checking(Message("the ending"), _ending(*by_engine), state):
            self.end = self.prover.ending()
            rule, winner = (None, None) if self.end is None else (self.end.rule, self.end.winner)
            found = rule, None if winner is None else players[winner]
            if found != by_engine:
                raise Disagreement(_ending(*found), () if rule is None else (rule,))

    def check_first_draw(self, state: Any) -> None:
        """Checks that Z3 finds the first draw at the engine's ply and by its rule, or none."""
        if self.scope is not Scope.GAME or self.disagreement is not None:
            return
        draw = self.rules.first_draw(state)
        by_engine = _draw(None, ()) if draw is None else _draw(draw.ply, (draw.rule,))
        with self._checking(Message("the draw rules"), by_engine, state):
            first = next((c for c in self.prover.draws() if c.met and not self._is_won(c)), None)
            if first is None and draw is None:
                return
            ply = None if first is None else self.prover.plies_in(first.steps)
            met = () if first is None else first.met
            if draw is None or draw.ply != ply or draw.rule not in met:
                raise Disagreement(_draw(ply, met), met)

    def _is_won(self, counted: Counted) -> bool:
        """Has the engine a forced win that excuses these counts? Z3 does not search for one."""
        state = self._states.get(self.prover.plies_in(counted.steps))
        tests = () if state is None else self.rules.draw_tests(state)
        return set(counted.met) <= {test.rule for test in tests if test.winning_line}

    def check_claim(self, state: Any, met: Collection[str]) -> None:
        """Checks that the draw rules `met`, and no others, are met in the present position."""
        if self.scope is not Scope.GAME or self.disagreement is not None:
            return
        ply = self.prover.plies_in(len(self.prover.steps))
        with self._checking(Message("the claim"), _draw(ply, tuple(met)), state):
            self.counted = list(self.prover.draws())
            found = self.counted[-1].met if self.counted else ()
            if set(found) != set(met):
                raise Disagreement(_draw(ply, found), found)

    def proof(
        self, result: ProofResult, core: Sequence[str] = (), witness: Words | str | None = None
    ) -> Proof:
        text = None if witness is None else str(witness)
        words = None if isinstance(witness, str) else witness
        return Proof(result=result, core=tuple(core), witness=text, scope=self.scope, words=words)

    def unproved(self, objection: Objection) -> Objection:
        """The objection, marked as one on which Z3 ran out of time."""
        message = Message(
            "{reason} (unproved: Z3 gave no answer in {seconds:g} seconds)",
            reason=objection.message,
            seconds=self.prover.seconds,
        )
        return evolve(objection, proof=self.proof(ProofResult.TIMEOUT), message=message)

    @contextmanager
    def _checking(
        self, subject: object, claim: Words, state: Any, ply: Ply | None = None
    ) -> Iterator[None]:
        """Records a timeout or a disagreement in the block as an objection.

        After a timeout, the audit goes on from the engine's `state`.
        """
        try:
            yield
        except (OutOfTime, Disagreement) as error:
            words = Message("of {what} the engine says that {claim}", what=subject, claim=claim)
            if ply is not None:
                words = Message("the engine accepts this move")
            objection = Objection(Severity.WARNING, "proof-timeout", words, ply)
            if isinstance(error, Disagreement):
                self.objections.append(self._disputed(objection, subject, claim, error))
            else:
                self.assume(state)
                self.objections.append(self.unproved(objection))

    def _disputed(
        self, objection: Objection, subject: object, claim: Words, disagreement: Disagreement
    ) -> Objection:
        message = Message(
            "of {what} the engine says that {engine}, but Z3 says that {solver}. "
            "This is a bug in referee: please report it",
            what=subject,
            engine=claim,
            solver=disagreement.says,
        )
        proof = self.proof(ProofResult.DISAGREES, disagreement.core)
        return evolve(
            objection, severity=Severity.ERROR, rule="proof-disagrees", message=message, proof=proof
        )


def _ending(rule: str | None, winner: str | None) -> Words:
    if rule is None:
        return Message("the game is not over")
    if winner is None:
        return Message("nobody wins ({rule})", rule=rule)
    return Message("{player} wins ({rule})", player=player_name(winner), rule=rule)


def _draw(ply: int | None, rules: tuple[str, ...]) -> Words:
    if not rules:
        return Message("no draw rule is met")
    return Message("a draw arises at ply {ply} ({rules})", ply=ply, rules=and_list(rules))


def proved(
    transcript: Transcript, replay: Replay, objections: list[Objection], settings: Settings
) -> tuple[list[Objection], int | None]:
    """The objections with their proofs and, if every move is to be proved, how many were."""
    count = 0 if settings.prove is Prove.ALL else None
    try:
        if settings.prove is Prove.ALL and not replay.rules.has_hidden_facts:
            return proved_in_full(transcript, replay, objections, settings.proof_seconds)
        # Where facts are hidden, Z3 has judged each line already.
        count = replay.plies if settings.prove is Prove.ALL else None
        return proved_alone(replay, objections, settings.proof_seconds), count
    except OutOfTime:
        # Z3 left no time for a question that the proof puts to the engine. The ruling stands.
        audit = Audit(replay.rules, settings.proof_seconds)
        return [audit.unproved(o) if o.needs_proof else o for o in objections], count


def proved_alone(
    replay: Replay, objections: Sequence[Objection], seconds: float
) -> list[Objection]:
    """The objections with their proofs, each in the position that the engine gives."""
    results = []
    for objection in objections:
        if objection.needs_proof:
            audit = Audit(replay.rules, seconds)
            audit.assume(replay.final if objection.ply is None else objection.ply.before)
            objection = _proved(audit, objection, replay.final)
        results.append(objection)
    return without_disputed(results)


def proved_from_start(
    transcript: Transcript,
    replay: Replay,
    history: Sequence[Ply],
    objections: Sequence[Objection],
    seconds: float,
) -> tuple[list[Objection], Audit]:
    """Follows the game from its start. Returns the objections with their proofs, and the audit.

    `history` leads from the start to the end of `replay`, and may have fouls that stand. The
    objections keep their order. Timeouts and disagreements at other steps are in the audit.
    """
    audit, results = Audit(replay.rules, seconds), list(objections)
    by_ply: dict[int, list[int]] = {}
    for place, objection in enumerate(objections):
        if objection.needs_proof:
            number = len(history) + 1 if objection.ply is None else objection.ply.number
            by_ply.setdefault(number, []).append(place)
    audit.start(transcript, replay)
    for ply in (*history, None):
        state = replay.final if ply is None else ply.before
        if audit.disagreement is None:
            audit.arrive(state, ply)
        for place in by_ply.get(len(history) + 1 if ply is None else ply.number, ()):
            if audit.disagreement is None:
                results[place] = _proved(audit, objections[place], state)
        if audit.disagreement is None and ply is not None:
            audit.advance(ply)
    if audit.disagreement is None:
        audit.check_ending(replay.final)
        audit.check_first_draw(replay.final)
    return results, audit


def proved_in_full(
    transcript: Transcript, replay: Replay, objections: Sequence[Objection], seconds: float
) -> tuple[list[Objection], int]:
    """The objections with their proofs, then any that Z3 adds; and how many plies it confirmed."""
    results, audit = proved_from_start(transcript, replay, replay.history, objections, seconds)
    results += [objection for objection in audit.objections if objection not in results]
    return without_disputed(results), audit.proved_plies


def at_game_scope(judgement: Judgement) -> Judgement:
    """The judgement with its proofs redone from the first move. It must have its history."""
    replay, settings, transcript = judgement.replay, judgement.settings, judgement.transcript
    if replay is None or settings.prove is not Prove.VIOLATIONS or replay.rules.has_hidden_facts:
        return judgement
    disputes = [o for o in judgement.objections if o.rule == "proof-disagrees"]
    objections = [_without_confirmation(o) for o in judgement.objections if o not in disputes]
    if disputes and replay.fault is not None:
        objections.append(replay.fault)
    mismatch = careful_mismatch(
        Interpretation(replay.rules, replay.start, replay.moves), replay, Scope.GAME
    )
    count = 0
    if mismatch is None:
        objections, count = proved_in_full(transcript, replay, objections, settings.proof_seconds)
    # A proof's scope already says that Z3 ran out of time on the way.
    objections = [objection for objection in objections if objection.rule != "proof-timeout"]
    objections = without_disputed([*objections, *filter(None, [mismatch]), *disputes])
    ordered = tuple(in_order(transcript, objections))
    return judgement._replace(objections=ordered, status=status_of(objections), proved_plies=count)


def audit_claim(
    audit: Audit,
    transcript: Transcript,
    replay: Replay,
    history: Sequence[Ply],
    announced: str | None,
    met: Collection[str],
) -> Proof:
    """The proof of a claim after `history`, where the engine finds the draw rules `met`.

    The proof's core has the rules that Z3 finds met, or else why the claim is void: the rule that
    the announced move breaks, or the one that has ended the game.
    """
    rules, state = replay.rules, history[-1].after if history else replay.start
    audit.start(transcript, replay)
    audit.follow(history)
    if announced is not None and audit.disagreement is None:
        audit.forget_set_ups()
        written = WrittenMove(rules.parse(announced), announced, -1)
        plies = plies_of(rules, state, written, len(history))
        if not plies:
            foul = _proved(audit, objection_to(rules, state, written, len(history)), state)
            return foul.proof or audit.proof(ProofResult.TIMEOUT)
        audit.advance(plies[0])
        state = plies[0].after
    if audit.disagreement is None:
        audit.check_ending(state)
    if audit.end is None:
        audit.check_claim(state, met)
    failed = audit.disagreement or next(iter(audit.objections), None)
    if failed is not None and failed.proof is not None:
        return failed.proof
    core = [audit.end.rule] if audit.end else audit.counted[-1].met if audit.counted else ()
    return audit.proof(ProofResult.CONFIRMED, core)


def proved_past_fouls(
    judgement: Judgement, last: Replay, history: Sequence[Ply], fouls: Sequence[Objection]
) -> list[Objection]:
    """The fouls of a game that went on past some of them, each with its proof from the start.

    `last` is the replay after the last one that stands. If Z3 disputes a step on the way, the
    list stops there, with that dispute.
    """
    replay, settings = judgement.replay, judgement.settings
    if replay is None or settings.prove is Prove.NONE:
        return list(fouls)
    whole = last._replace(start=replay.start)
    reopened = [_without_confirmation(foul) for foul in fouls]
    results, audit = proved_from_start(
        judgement.transcript, whole, history, reopened, settings.proof_seconds
    )
    dispute = audit.disagreement
    if dispute is None:
        return results
    return [*(foul for foul in results if foul.proof is not None and foul is not dispute), dispute]


def proved_claim(
    judgement: Judgement, history: Sequence[Ply], announced: str | None, met: Collection[str]
) -> Proof | None:
    """As `audit_claim`. None if the settings ask for no proof, or facts are hidden."""
    replay, settings = judgement.replay, judgement.settings
    if replay is None or settings.prove is Prove.NONE or replay.rules.has_hidden_facts:
        return None
    audit = Audit(replay.rules, settings.proof_seconds)
    return audit_claim(audit, judgement.transcript, replay, history, announced, met)


def check_move(rules: AnyRules, state: Any, move: Any, seconds: float) -> tuple[str, Proof]:
    """The engine's ruling (`legal` or a rule id), and Z3's check of it and its successors."""
    audit, written = Audit(rules, seconds), WrittenMove(move, str(move), -1)
    audit.assume(state)
    plies = plies_of(rules, state, written, 0)
    if not plies:
        foul = objection_to(rules, state, written, 0)
        return foul.rule, _proved(audit, foul, state).proof or audit.proof(ProofResult.TIMEOUT)
    audit.advance(plies[0])
    found = audit.prover.possible
    by_engine = [audit.prover.statement.facts(ply.after) for ply in plies]
    if not audit.objections and not all(
        p in found and p in by_engine for p in (*found, *by_engine)
    ):
        return "legal", audit.proof(ProofResult.DISAGREES)
    return "legal", _proof_from(audit)


def check_ending(rules: AnyRules, state: Any, seconds: float) -> Proof:
    """Z3's check of whether the game is over in this state, and of who has won."""
    audit = Audit(rules, seconds)
    audit.assume(state)
    audit.check_ending(state)
    return _proof_from(audit)


def _proved(audit: Audit, objection: Objection, state: Any) -> Objection:
    """The objection with its proof. One with no ply is about the result: Z3 checks the ending."""
    if objection.ply is not None:
        return audit.prove_objection(objection, objection.ply)
    known = len(audit.objections)
    audit.check_ending(state)
    if len(audit.objections) == known:
        return evolve(objection, proof=_proof_from(audit, known))
    return audit.disagreement or audit.unproved(objection)


def _proof_from(audit: Audit, known: int = 0) -> Proof:
    """The audit's first failure, apart from the `known` earlier ones; or else a confirmation."""
    for objection in audit.objections[known:]:
        if objection.proof is not None:
            return objection.proof
    return audit.proof(ProofResult.CONFIRMED, [] if audit.end is None else [audit.end.rule])


def _without_confirmation(objection: Objection) -> Objection:
    is_confirmed = objection.proof is not None and objection.proof.result is ProofResult.CONFIRMED
    return evolve(objection, proof=None) if is_confirmed else objection
