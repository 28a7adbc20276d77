"""The warning on a FEN that gives a side more pieces than it starts the game with.

Wolf and sheep and the move lists need none, since they cannot read such a position.
"""

from typing import Any

from referee.games.plies import Objection
from referee.games.protocol import AnyRules
from referee.model.kinds import Severity
from referee.model.messages import Message, side_name


def warn_of_surplus_pieces(rules: AnyRules, state: Any, offset: int) -> tuple[Objection, ...]:
    """Returns a warning for each side with too many pieces. `offset` is -1 for the FEN tag."""
    set_up, start = rules.diagram(state), rules.diagram(rules.start())
    assert set_up is not None and start is not None
    warnings = []
    for side, pieces, usual in zip(("white", "black"), set_up[:2], start[:2], strict=True):
        if pieces.bit_count() > usual.bit_count():
            message = Message(
                "{side} has {count} pieces in this set-up, but starts the game with {most}",
                side=side_name(side),
                count=pieces.bit_count(),
                most=usual.bit_count(),
            )
            tag = "FEN" if offset < 0 else ""
            warnings.append(
                Objection(Severity.WARNING, "impossible-position", message, None, offset, tag)
            )
    return tuple(warnings)
