"""What the logged rulings change in a game that is exported."""

from referee.judging.judgement import Judgement
from referee.model.kinds import Basis, Form, Status
from referee.model.messages import shown
from referee.report.pdn.game import RuledGame
from referee.rulings.adjudication import Adjudication, apply_remedies
from referee.rulings.in_force import GivenRuling, InForce, readable_time
from referee.rulings.wording import describe_decision


def apply_rulings(judgement: Judgement, in_force: InForce) -> RuledGame | None:
    """Returns the game as the rulings leave it, or None if they change nothing in it."""
    adjudication = apply_remedies(judgement, in_force)
    if in_force.deciding is None and not adjudication.offences:
        return None
    words = " ".join(_describe_ruling(ruling, adjudication) for ruling in in_force.rulings)
    standing = adjudication.history if adjudication.offences else None
    return RuledGame(adjudication.result, words, standing, _is_writable(adjudication))


def _is_writable(adjudication: Adjudication) -> bool:
    """Returns whether the rulings settle every foul, so that the game can be published.

    A decision settles a foul only if the record stops there. If play went on past a foul that does
    not stand, a person must still correct the record.
    """
    judgement, last = adjudication.judgement, adjudication.last
    if judgement.status not in (Status.LEGAL, Status.ILLEGAL) or adjudication.is_doubtful:
        return False
    if not adjudication.offences:
        return True
    if last is None or last.rules.book.FORM is not Form.PDN:
        return False
    foul = adjudication.offences[-1].objection.ply
    is_last_move = foul is not None and last.reached + foul.width == len(last.moves)
    return adjudication.is_settled or (is_last_move and adjudication.result.basis is not Basis.NONE)


def _describe_ruling(ruling: GivenRuling, adjudication: Adjudication) -> str:
    """Returns who gave the ruling, when and why, for the Ruling tag."""
    reasons = [ruling.request.reason] if ruling.request.reason else []
    if ruling is (adjudication.in_force.choosing or adjudication.in_force.cautioning):
        reasons += [shown(describe_decision(adjudication, each)) for each in adjudication.offences]
    why = " ".join(" ".join(reasons or [shown(ruling.reason)]).split())
    when = readable_time(ruling.ruled)
    return f"{ruling.arbiter}, {when}: {why}" if ruling.arbiter else f"{when}: {why}"
