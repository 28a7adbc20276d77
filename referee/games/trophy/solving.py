"""The odds of a trophy race in which each player has one horse, and so no choice."""

from referee.games.odds import DiceGame, compute_odds
from referee.games.trophy.book import TrophyState
from referee.games.trophy.engine import TrophyRace
from referee.model.messages import Message
from referee.model.solution import Solution, cannot_tell


def solve(rules: TrophyRace, state: TrophyState) -> Solution:
    if len(rules.owners) > len(rules.players):
        return cannot_tell(Message("a player with two horses chooses which one to move"))
    if rules.marked is None:
        why = Message(
            "the layout is unknown, so give a transcript with the tag {tags}", tags="Overtaking"
        )
        return cannot_tell(why)

    def after(before: TrophyState, dice: tuple[int, ...]) -> TrophyState:
        (move,) = (move for move in rules.choices(before) if move.die == dice[0])
        return rules.play(before, move)

    return compute_odds(DiceGame(rules, [state], 1, after))
