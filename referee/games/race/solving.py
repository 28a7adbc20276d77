"""The odds of a race."""

from itertools import product

from attrs import evolve

from referee.games.movelist import FACES
from referee.games.odds import DiceGame, compute_odds
from referee.games.race.book import LAYOUT_TAGS, RaceState, Throw
from referee.games.race.engine import Race, rest_of
from referee.games.turns import Turns
from referee.model.messages import Message, or_list
from referee.model.solution import Solution, cannot_tell


def solve(rules: Race, state: RaceState) -> Solution:
    if rules.has_hidden_facts:
        why = Message(
            "the layout is unknown, so give a transcript with the tag {tags}",
            tags=or_list(LAYOUT_TAGS),
        )
        return cannot_tell(why)
    return compute_odds(dice_game(rules, state))


def dice_game(rules: Race, state: RaceState) -> DiceGame:
    """Returns the race as a `DiceGame`. Players who tie for the opening start equally often."""
    starts = [evolve(state, turns=Turns(p, state.turns.lost), openers=()) for p in state.openers]
    hopeful = _hopeful_squares(rules)
    return DiceGame(
        rules,
        starts or [state],
        rules.dice,
        lambda before, dice: rules.play(before, Throw(rules.movers(before)[0], dice, None)),
        lambda before: hopeful.isdisjoint(before.squares),
    )


def _hopeful_squares(rules: Race) -> set[int]:
    """Returns the squares from which a piece may yet decide the race."""
    layout, out = rules.layout, set(rules.layout.eliminated)
    earlier: dict[int, set[int]] = {}
    for square in set(range(layout.goal)) - out:
        for dice in product(FACES, repeat=rules.dice):
            earlier.setdefault(rest_of(layout, square, dice), set()).add(square)
    hopeful: set[int] = set()
    due = [layout.goal, *(out if rules.last_player_wins else ())]
    while due:
        found = earlier.get(due.pop(), set()) - hopeful
        hopeful |= found
        due += found
    return hopeful
