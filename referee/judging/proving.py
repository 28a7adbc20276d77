"""Has Z3 check the engine's rulings: on a game, on a claim, or on a single move."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import reduce
from typing import Any

from referee.games.plies import Objection, Ply, Replay, WrittenMove
from referee.games.protocol import AnyRules
from referee.games.replay import object_to_move, play_written_move
from referee.judging.judgement import Judgement
from referee.judging.replaying import without_disputed
from referee.model.deadline import OutOfTime
from referee.model.kinds import ProofResult, Prove, Scope, Severity
from referee.model.messages import Message, Words, and_list, player_name
from referee.model.verdict import Proof
from referee.notation.fen import apply_setup
from referee.notation.transcript import Transcript
from referee.proof.game_prover import Counted, Disagreement, GameProver, ProvedPly
from referee.proof.hooks import formal_hooks
from referee.proof.smt import End
from referee.proof.statement import Statement


def statement_of(rules: AnyRules) -> Statement:
    """Returns a game's formal statement, from its rule book and what its tags say of the board."""
    return formal_hooks(rules.book).statement(rules.book, rules.equipment)


class Audit:
    """Z3's check of a game, a step at a time. Call `start` or `assume` first.

    `objections` collects the timeouts and disagreements. After a timeout the audit goes on from the
    engine's position, at the scope `move`. After a disagreement it checks nothing more.
    `is_cut_short` is true if the engine itself ran out of time, so that the audit cannot go on.
    """

    def __init__(self, rules: AnyRules, seconds: float, is_certifying: bool = False) -> None:
        self.rules = rules
        self.prover = GameProver(statement_of(rules), seconds, is_certifying)
        self.scope = Scope.MOVE
        self.proved_plies = 0
        self.is_cut_short = False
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
        """Checks and plays these plies in turn, up to any disagreement."""
        for ply in plies:
            if self.disagreement is None:
                self.advance(ply)

    def rewind(self, plies: int) -> "Audit | None":
        """Returns a new audit with only the first `plies` plies, or None unless all is proved."""
        prover = self.prover.rewind(plies)
        if prover is None or self.objections or self.is_cut_short:
            return None
        earlier = Audit(self.rules, prover.seconds)
        earlier.prover, earlier.scope, earlier.proved_plies = prover, Scope.GAME, plies
        return earlier

    def arrive(self, state: Any, ply: Ply | None = None) -> None:
        """Checks that the moves so far, and any set-up after them, lead to the engine's state."""
        with self._checking(Message("the position"), Message("it is sound"), state, ply):
            if self._written_moves in self._set_ups:
                checked = self.rules.position(self._latest_state)
                position = reduce(apply_setup, self._set_ups.pop(self._written_moves), checked)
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
        return objection._replace(proof=self.proof(ProofResult.CONFIRMED, ruling.core, witness))

    def check_ending(self, state: Any) -> None:
        """Checks that Z3 and the engine agree on whether the game ends here, and on who wins."""
        end, players = self.rules.ending(state), self.rules.players
        by_engine = (None, None) if end is None else (end.rule, end.winner)
        with self._checking(Message("the ending"), _describe_ending(*by_engine), state):
            self.end = self.prover.ending()
            rule, winner = (None, None) if self.end is None else (self.end.rule, self.end.winner)
            found = rule, None if winner is None else players[winner]
            if found != by_engine:
                raise Disagreement(_describe_ending(*found), () if rule is None else (rule,))

    def check_first_draw(self, state: Any) -> None:
        """Checks that Z3 finds the first draw at the engine's ply and by its rule, or none."""
        if self.scope is not Scope.GAME or self.disagreement is not None:
            return
        draw = self.rules.first_draw(state)
        by_engine = (
            _describe_draw(None, ()) if draw is None else _describe_draw(draw.ply, (draw.rule,))
        )
        with self._checking(Message("the draw rules"), by_engine, state):
            first = next((c for c in self.prover.draws() if c.met and not self._is_won(c)), None)
            if first is None and draw is None:
                return
            ply = None if first is None else self.prover.plies_in(first.steps)
            met = () if first is None else first.met
            if draw is None or draw.ply != ply or draw.rule not in met:
                raise Disagreement(_describe_draw(ply, met), met)

    def _is_won(self, counted: Counted) -> bool:
        """Returns whether the engine has a forced win that excuses these counts.

        Z3 does not search for one.
        """
        state = self._states.get(self.prover.plies_in(counted.steps))
        tests = () if state is None else self.rules.draw_tests(state)
        return set(counted.met) <= {test.rule for test in tests if test.winning_line}

    def check_claim(self, state: Any, met: Collection[str]) -> None:
        """Checks that the draw rules `met`, and no others, are met in the present position."""
        if self.scope is not Scope.GAME or self.disagreement is not None:
            return
        ply = self.prover.plies_in(len(self.prover.steps))
        with self._checking(Message("the claim"), _describe_draw(ply, tuple(met)), state):
            self.counted = list(self.prover.draws())
            found = self.counted[-1].met if self.counted else ()
            if set(found) != set(met):
                raise Disagreement(_describe_draw(ply, found), found)

    def proof(
        self, result: ProofResult, core: Sequence[str] = (), witness: Words | str | None = None
    ) -> Proof:
        text = None if witness is None else str(witness)
        words = None if isinstance(witness, str) else witness
        return Proof(result=result, core=tuple(core), witness=text, scope=self.scope, words=words)

    def unproved(self, objection: Objection) -> Objection:
        """Returns the objection, marked as one on which Z3 ran out of time."""
        message = Message(
            "{reason} (unproved: Z3 gave no answer in {seconds:g} seconds)",
            reason=objection.message,
            seconds=self.prover.seconds,
        )
        return objection._replace(proof=self.proof(ProofResult.TIMEOUT), message=message)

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
        """Returns the objection as a `proof-disagrees` error, with what each side says."""
        message = Message(
            "of {what} the engine says that {engine}, but Z3 says that {solver}. "
            "This is a bug in referee: please report it",
            what=subject,
            engine=claim,
            solver=disagreement.says,
        )
        proof = self.proof(ProofResult.DISAGREES, disagreement.core)
        return objection._replace(
            severity=Severity.ERROR, rule="proof-disagrees", message=message, proof=proof
        )


def _describe_ending(rule: str | None, winner: str | None) -> Words:
    if rule is None:
        return Message("the game is not over")
    if winner is None:
        return Message("nobody wins ({rule})", rule=rule)
    return Message("{player} wins ({rule})", player=player_name(winner), rule=rule)


def _describe_draw(ply: int | None, rules: tuple[str, ...]) -> Words:
    if not rules:
        return Message("no draw rule is met")
    return Message("a draw arises at ply {ply} ({rules})", ply=ply, rules=and_list(rules))


def open_audit(judgement: Judgement) -> Audit | None:
    """Returns a new audit for a game, or None if no proof is wanted or its facts are hidden."""
    replay, settings = judgement.replay, judgement.settings
    if replay is None or settings.prove is Prove.NONE or replay.rules.has_hidden_facts:
        return None
    return Audit(replay.rules, settings.proof_seconds)


def prove_objections(judgement: Judgement, replay: Replay, audit: Audit | None) -> Judgement:
    """Returns the judgement with its proofs. In an `audit`, Z3 follows the game from its start."""
    objections, proves_all = judgement.objections, judgement.settings.prove is Prove.ALL
    audit = audit or (open_audit(judgement) if proves_all else None)
    if audit is None:
        seconds = judgement.settings.proof_seconds
        results = [_prove_alone(replay, o, seconds) if o.needs_proof else o for o in objections]
        judgement = judgement.with_objections(without_disputed(results))
        # Where facts are hidden, Z3 has judged each line already.
        return judgement._replace(proved_plies=replay.plies) if proves_all else judgement
    audit.start(judgement.transcript, replay)
    results = _prove_along(audit, replay, replay.history, objections)
    # Unless every move is to be proved, a proof's scope is enough to show a timeout on the way.
    results += [
        o for o in audit.objections if o not in results and (proves_all or o.severity.is_fault)
    ]
    proved = judgement.with_objections(without_disputed(results))
    return proved._replace(proved_plies=audit.proved_plies)


def prove_later_fouls(
    audit: Audit, last: Replay, plies: Sequence[Ply], fouls: Sequence[Objection]
) -> list[Objection]:
    """Takes an audit on past a foul that stands, and returns the later `fouls` with their proofs.

    `plies` lead from that foul to the end of `last`. If Z3 disputes a step on the way, the list
    stops there, with that dispute.
    """
    results = _prove_along(audit, last, plies, fouls)
    dispute = audit.disagreement
    if dispute is None:
        return results
    return [*(foul for foul in results if foul.proof is not None and foul is not dispute), dispute]


def _prove_alone(replay: Replay, objection: Objection, seconds: float) -> Objection:
    """Returns the objection with its proof in the position that the engine gives."""
    audit = Audit(replay.rules, seconds)
    audit.assume(replay.final if objection.ply is None else objection.ply.before)
    try:
        return _attach_proof(audit, objection, replay.final)
    except OutOfTime:
        # Z3 left no time for a question that the proof puts to the engine. The ruling stands.
        return audit.unproved(objection)


def _prove_along(
    audit: Audit, last: Replay, plies: Sequence[Ply], objections: Sequence[Objection]
) -> list[Objection]:
    """Follows the plies to the end of `last`, and returns the objections with their proofs.

    Timeouts and disagreements at other steps are left in the audit.
    """
    results, end = list(objections), last.plies + 1
    by_ply: dict[int, list[int]] = {}
    for place, objection in enumerate(objections):
        if objection.needs_proof:
            by_ply.setdefault(objection.ply.number if objection.ply else end, []).append(place)
    if not audit.is_cut_short:
        with suppress(OutOfTime):
            for ply in (*plies, None):
                state = last.final if ply is None else ply.before
                if audit.disagreement is None:
                    audit.arrive(state, ply)
                for place in by_ply.get(end if ply is None else ply.number, ()):
                    if audit.disagreement is None:
                        results[place] = _attach_proof(audit, objections[place], state)
                if audit.disagreement is None and ply is not None:
                    audit.advance(ply)
            if audit.disagreement is None:
                audit.check_ending(last.final)
                audit.check_first_draw(last.final)
            return results
    audit.is_cut_short = True
    return [audit.unproved(o) if o.needs_proof else o for o in results]


def audit_claim(audit: Audit, state: Any, announced: str | None, met: Collection[str]) -> Proof:
    """Returns the proof of a claim in `state`, after the audit's plies. The engine finds `met`.

    The proof's core has the rules that Z3 finds met, or else why the claim is void: the rule that
    the announced move breaks, or the one that has ended the game.
    """
    rules, played = audit.rules, audit.proved_plies
    if audit.disagreement is None:
        audit.arrive(state)
    if announced is not None and audit.disagreement is None:
        written = WrittenMove(rules.parse(announced), announced, -1)
        plies = play_written_move(rules, state, written, played)
        if not plies:
            foul = _attach_proof(audit, object_to_move(rules, state, written, played), state)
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


def check_move(rules: AnyRules, state: Any, move: Any, seconds: float) -> tuple[str, Proof]:
    """Returns the engine's ruling (`legal` or a rule id), and Z3's check of it.

    For a legal move, Z3 also checks the positions that it leads to.
    """
    audit, written = Audit(rules, seconds), WrittenMove(move, str(move), -1)
    audit.assume(state)
    plies = play_written_move(rules, state, written, 0)
    if not plies:
        foul = object_to_move(rules, state, written, 0)
        return foul.rule, _attach_proof(audit, foul, state).proof or audit.proof(
            ProofResult.TIMEOUT
        )
    audit.advance(plies[0])
    found = audit.prover.possible
    by_engine = [audit.prover.statement.facts(ply.after) for ply in plies]
    if not audit.objections and not all(
        p in found and p in by_engine for p in (*found, *by_engine)
    ):
        return "legal", audit.proof(ProofResult.DISAGREES)
    return "legal", _summarise_audit(audit)


def check_ending(rules: AnyRules, state: Any, seconds: float) -> Proof:
    """Returns Z3's check of whether the game is over in this state, and of who has won."""
    audit = Audit(rules, seconds)
    audit.assume(state)
    audit.check_ending(state)
    return _summarise_audit(audit)


def _attach_proof(audit: Audit, objection: Objection, state: Any) -> Objection:
    """Returns the objection with its proof. For one with no ply, Z3 checks the ending."""
    if objection.ply is not None:
        return audit.prove_objection(objection, objection.ply)
    known = len(audit.objections)
    audit.check_ending(state)
    if len(audit.objections) == known:
        return objection._replace(proof=_summarise_audit(audit, known))
    return audit.disagreement or audit.unproved(objection)


def _summarise_audit(audit: Audit, known: int = 0) -> Proof:
    """Returns the proof of the audit's first failure after the `known` ones, or a confirmation."""
    for objection in audit.objections[known:]:
        if objection.proof is not None:
            return objection.proof
    return audit.proof(ProofResult.CONFIRMED, [] if audit.end is None else [audit.end.rule])
