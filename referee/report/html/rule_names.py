"""Rules by name. A page says "the duty to capture" where the terminal says `capture-required`."""

from attrs import evolve

from referee.model.messages import Message, Series, shown

# The name of a violation is that of the rule, so that it can follow "breaks".
RULE_NAMES = {
    # Violations
    "game-over": Message("the end of the game"),
    "wrong-turn": Message("the order of play"),
    "no-piece": Message("the need for a piece to move"),
    "capture-incomplete": Message("the duty to finish a capture"),
    "capture-majority": Message("the priority of captures"),
    "capture-required": Message("the duty to capture"),
    "king-move-limit": Message("the limit on one king's moves"),
    "illegal-move": Message("the rules of movement"),
    "result-mismatch": Message("the result on the board"),
    "bad-die": Message("the faces of the dice"),
    "wrong-square": Message("the count of squares"),
    "pass-not-allowed": Message("the duty to move"),
    "no-overtaking": Message("the ban on overtaking"),
    "double-six-required": Message("the double six to enter"),
    "inconsistent-board": Message("the need for one layout"),
    "bad-raise": Message("the size of a raise"),
    "wrong-count": Message("the count of tokens"),
    "no-backward": Message("the ban on moving backward"),
    "no-sideways": Message("the ban on moving sideways"),
    "piece-home": Message("the ban on moving a piece that is home"),
    "reclaim-required": Message("the duty to move a found piece"),
    "bad-challenge": Message("the time for a challenge"),
    "wrong-colour": Message("the true colour of a piece"),
    "impossible-colours": Message("the need for one colouring"),
    # Errors
    "syntax": Message("unreadable text"),
    "bad-position": Message("impossible set-up"),
    "unknown-game": Message("unknown game or option"),
    "limit": Message("too large to judge"),
    "illegible-move": Message("illegible move"),
    "doubtful-reading": Message("the record can be read in more than one way"),
    "unconfirmed-rule": Message("unconfirmed rule"),
    "proof-disagrees": Message("the two checks disagree"),
    "solver-timeout": Message("no answer in time"),
    "internal-error": Message("a bug in referee"),
    "move-skipped": Message("a move may have been skipped"),
    # Warnings and notes
    "played-past-draw": Message("play after a draw"),
    "assumed-ladder": Message("a ladder taken on trust"),
    "ambiguous-capture": Message("ambiguous capture"),
    "result-conflict": Message("two different results"),
    "result-ruled": Message("result by a ruling"),
    "flag-fall": Message("fallen flag"),
    "variant-uncertain": Message("uncertain variant"),
    "variation-illegal": Message("illegal move in a variation"),
    "proof-timeout": Message("not proved in time"),
    "notation": Message("slip in the notation"),
    "text-skipped": Message("skipped text"),
    "position-replaced": Message("replaced position"),
    "impossible-position": Message("too many pieces"),
    "open-ending": Message("an ending that may be drawn"),
    "clock-inconsistent": Message("inconsistent clock"),
    "bad-tag": Message("doubtful tag"),
    "reading-dependent": Message("depends on the reading of the rules"),
    "partial-rules": Message("incomplete rules"),
    "set-up": Message("starting position"),
    "option-unused": Message("unused option"),
    "foreign-piece": Message("another player's piece"),
    "sideways-exception": Message("sideways move allowed"),
    "stalled": Message("pieces that can never move"),
    # Outcomes
    "no-pieces": Message("no pieces left"),
    "blocked": Message("no move left"),
    "first-king": Message("the first king"),
    "wolf-through": Message("the wolf is through"),
    "wolf-encircled": Message("the wolf is encircled"),
    "win": Message("the goal is reached"),
    "deadlock": Message("nobody can move"),
    "repetition": Message("repeated position"),
    "king-moves": Message("moves by kings alone"),
    "two-against-king": Message("two pieces against a king"),
    "three-against-king": Message("three pieces against a king"),
    "kings-against-king": Message("kings against a king"),
    "two-kings-against-king": Message("two kings against one"),
    "three-kings-against-king": Message("three kings against one"),
    "king-against-king": Message("one king each"),
    "long-diagonal": Message("a lone king on the long diagonal"),
    "small-ending": Message("an ending of few pieces"),
    "medium-ending": Message("an ending of several pieces"),
    "two-against-two": Message("two pieces each"),
    "one-piece-each": Message("one piece each"),
}
# The arguments of a message that hold rule ids.
_RULE_ARGUMENTS = ("rule", "rules")


def page_text(words: object) -> str:
    """As `shown`, with a name for each id that a message has as its `rule` or `rules`."""
    return shown(_named(words, is_rule=False))


def _named(words: object, is_rule: bool) -> object:
    if isinstance(words, Series):
        return evolve(words, parts=tuple(_named(part, is_rule) for part in words.parts))
    if isinstance(words, Message):
        arguments = {
            name: _named(value, is_rule or name in _RULE_ARGUMENTS)
            for name, value in words.arguments
        }
        return Message(words.template, **arguments)
    if is_rule and isinstance(words, str):
        # A draw in a user's own rule book has only its id.
        return RULE_NAMES.get(words) or words.replace("-", " ")
    return words
