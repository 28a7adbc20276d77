"""Takes Z3 through the plies of one game, and words what it finds."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any

from attrs import evolve

from referee.games.account import Objection, Ply, Replay
from referee.games.protocol import AnyRules
from referee.games.registry import family_of
from referee.model.kinds import ProofResult, Scope, Severity
from referee.model.messages import Message, Words, and_list, player_name
from referee.model.verdict import Proof
from referee.notation.fen import after_setup
from referee.notation.transcript import Transcript
from referee.proof.following import Counted, Disagreement, Follower, Played
from referee.proof.smt import End
from referee.proof.solver import Timeout
from referee.proof.statement import Statement


def statement_of(rules: AnyRules) -> Statement:
    """The formal statement of a game, from its rule book and what its tags say of the board."""
    formal = family_of(rules.book).formal_statement()
    statement: Statement = formal.statement(rules.book, rules.equipment)
    return statement


class Audit:
    """Z3's check of a game, a step at a time. It begins at `start`, or else at `assume`.

    `objections` are the checks that Z3 did not bear out. After a timeout it goes on from the
    engine's position, at the scope `move`. After a disagreement it checks nothing more.
    """

    def __init__(self, rules: AnyRules, seconds: float, is_certifying: bool = False) -> None:
        self.rules = rules
        self.follower = Follower(statement_of(rules), seconds, is_certifying)
        self.scope = Scope.MOVE
        self.proved_plies = 0
        self.objections: list[Objection] = []
        self.refused: Played | None = None
        self.end: End | None = None
        self.counted: list[Counted] = []
        self._tags: dict[str, str] = {}
        self._set_ups: dict[int, list[str]] = {}
        self._latest: Any = None
        self._written = 0
        self._states: dict[int, Any] = {}

    @property
    def disagreement(self) -> Objection | None:
        return next((o for o in self.objections if o.severity is Severity.ERROR), None)

    def assume(self, state: Any) -> None:
        self.scope = Scope.MOVE
        self.follower.assume(state)

    def start(self, transcript: Transcript, replay: Replay) -> None:
        self.scope, self._tags = Scope.GAME, transcript.tags
        self._latest = replay.start
        for index, _, text in transcript.movetext().main.setups if replay.moves.setups() else ():
            self._set_ups.setdefault(index, []).append(text)
        position = transcript.tags.get(self.rules.book.FORM.position_tag, "").strip() or None
        with self._checking(Message("the set-up"), Message("it is sound"), replay.start):
            self.follower.set_up(replay.start, position, self._tags)

    def follow(self, plies: Sequence[Ply]) -> None:
        for ply in plies:
            if self.disagreement is None:
                self.advance(ply)

    def forget_set_ups(self) -> None:
        """The next move leaves the record."""
        self._set_ups = {}

    def arrive(self, state: Any, ply: Ply | None = None) -> None:
        """The engine is in this state, by the moves so far or by a set-up after them."""
        with self._checking(Message("the position"), Message("it is sound"), state, ply):
            if self._written in self._set_ups:
                checked = self.rules.position(self._latest)
                position = reduce(after_setup, self._set_ups.pop(self._written), checked)
                self.follower.set_up(state, position, self._tags)
            else:
                self.follower.expect(state)

    def advance(self, ply: Ply) -> None:
        """A ply that has no `exact` move is a foul that stands."""
        self.arrive(ply.before, ply)
        self._written += ply.width
        self._latest = ply.after
        self._states |= {ply.number - 1: ply.before, ply.number: ply.after}
        if self.disagreement is not None:
            return
        claim = Message("it stands") if ply.exact is None else Message("it is legal")
        with self._checking(ply.text, claim, ply.after, ply):
            if ply.exact is None:
                self.follower.let_stand(ply.text, ply.move, ply.after)
            else:
                self.follower.play(ply.text, ply.move, ply.after)
            self.proved_plies += 1

    def ruled(self, objection: Objection, ply: Ply) -> Objection:
        """The objection to a move in the present position, with its proof.

        One that is no violation is a remark on a legal move, which is left unplayed.
        """
        follower = self.follower
        is_foul = objection.severity is Severity.VIOLATION
        claim = Message("it is legal")
        if is_foul:
            claim = Message(
                "it breaks {rule} ({reason})", rule=objection.rule, reason=objection.message
            )
        try:
            if is_foul:
                self.refused = follower.refuse(ply.text, ply.move, objection.rule)
                ruling = self.refused.rulings[0]
            else:
                ruling = follower.allow(ply.move, ply.after)[0]
            witness = follower.witness(ruling)
        except Timeout:
            return self.unproved(objection)
        except Disagreement as disagreement:
            self.objections.append(self._disputed(objection, ply.text, claim, disagreement))
            return self.objections[-1]
        return evolve(objection, proof=self.proof(ProofResult.CONFIRMED, ruling.core, witness))

    def check_ending(self, state: Any) -> None:
        """The game is won here, or it is not, as the engine says."""
        end, players = self.rules.ending(state), self.rules.players
        said = (None, None) if end is None else (end.rule, end.winner)
        with self._checking(Message("the ending"), _ending(*said), state):
            self.end = self.follower.ending()
            rule, winner = (None, None) if self.end is None else (self.end.rule, self.end.winner)
            found = rule, None if winner is None else players[winner]
            if found != said:
                raise Disagreement(_ending(*found), () if rule is None else (rule,))

    def check_first_draw(self, state: Any) -> None:
        """No draw arose on the way here before the one that the engine gives, and that one did."""
        if self.scope is not Scope.GAME or self.disagreement is not None:
            return
        draw = self.rules.first_draw(state)
        said = _draw(None, ()) if draw is None else _draw(draw.ply, (draw.rule,))
        with self._checking(Message("the draw rules"), said, state):
            first = next((c for c in self.follower.draws() if c.met and not self._is_won(c)), None)
            if first is None and draw is None:
                return
            ply = None if first is None else self.follower.plies_in(first.steps)
            met = () if first is None else first.met
            if draw is None or draw.ply != ply or draw.rule not in met:
                raise Disagreement(_draw(ply, met), met)

    def _is_won(self, counted: Counted) -> bool:
        """Has the engine a forced win that excuses these counts? Z3 does not search for one."""
        state = self._states.get(self.follower.plies_in(counted.steps))
        tests = () if state is None else self.rules.draw_tests(state)
        return set(counted.met) <= {test.rule for test in tests if test.winning_line}

    def check_claim(self, state: Any, met: Collection[str]) -> None:
        """Just these draw rules are met in the present position."""
        if self.scope is not Scope.GAME or self.disagreement is not None:
            return
        ply = self.follower.plies_in(len(self.follower.steps))
        with self._checking(Message("the claim"), _draw(ply, tuple(met)), state):
            self.counted = list(self.follower.draws())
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
        message = Message(
            "{reason} (unproved: Z3 gave no answer in {seconds:g} seconds)",
            reason=objection.message,
            seconds=self.follower.seconds,
        )
        return evolve(objection, proof=self.proof(ProofResult.TIMEOUT), message=message)

    @contextmanager
    def _checking(
        self, subject: object, claim: Words, state: Any, ply: Ply | None = None
    ) -> Iterator[None]:
        """`state` is the engine's, from which to go on after a timeout."""
        try:
            yield
        except (Timeout, Disagreement) as error:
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
