"""Words a result with its winner. A score alone misleads, since Black's may come first."""

from collections.abc import Mapping

from referee.games.registry import rule_book
from referee.games.scoring import BOTH_LOSE, DRAW, ByName, ByScore
from referee.judging.findings import describe_player
from referee.model import limits
from referee.model.errors import Unreadable
from referee.model.messages import Message, Series, Words
from referee.notation.roster import Roster
from referee.rules.book import Results, RuleBook
from referee.rules.catalogue import game_ids


def describe_result(
    result: str, tags: Mapping[str, str], game: RuleBook | str | None
) -> Words | str:
    """Returns words such as `1-0, Fuller (Black) wins` or `ann wins`, without a replay.

    `game` is the rule book or its id. If that or the result is not known, the result is left bare.
    """
    if isinstance(game, str):
        game = rule_book(game) if game in game_ids() else None
    if game is None:
        return result
    scores: Results | None = getattr(game, "results", None)
    try:
        scoring = ByScore(scores) if scores else ByName(Roster(tags, game.id, 1, limits.PLAYERS))
    except Unreadable:
        return result
    winner = scoring.winner(result, tags.get("ResultFormat", ""))
    if winner is None:
        return result
    nobody = {DRAW: Message("a draw"), BOTH_LOSE: Message("both lose")}
    meaning = nobody.get(winner) or Message(
        "{player} wins", player=describe_player(winner, tags, game)
    )
    return Series((result, meaning), ", ") if scores else meaning
