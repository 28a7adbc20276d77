"""Two score sheets, side by side, as text."""

from referee.model.comparison import Comparison, Difference
from referee.model.messages import Message, Plural, Words, shown
from referee.report.terminal import columns, safe
from referee.report.text import headline


def comparison_text(comparison: Comparison, colour: bool) -> str:
    lines = [f"A  {headline(comparison.a, colour)}", f"B  {headline(comparison.b, colour)}", ""]
    count = len(comparison.differences)
    if count:
        heads = (Message("place"), "A", "B", Message("gives a legal game"))
        rows = [heads, *map(_row, comparison.differences)]
        title = Plural("{count} difference:", "{count} differences:", count)
        lines += [shown(title), columns(["", *map(shown, row)] for row in rows)]
    else:
        lines.append(shown(Message("The sheets agree.")))
    lines += [safe(shown(words)) for words in conclusions(comparison)]
    return "\n".join(lines) + "\n"


def conclusions(comparison: Comparison) -> list[Words]:
    """What the arbiter can take from the sheets, in whole sentences."""
    words: list[Words] = []
    if comparison.merged is None:
        words.append(Message("The sheets give no legal game: {reason}.", reason=comparison.failure))
        words.append(Message("A slip on both sheets needs a repair, and a foul a ruling."))
    elif comparison.unique:
        words.append(
            Plural(
                "The sheets give one legal game, of {count} ply.",
                "The sheets give one legal game, of {count} plies.",
                len(comparison.merged),
            )
        )
    elif comparison.is_exhaustive:
        words.append(
            Message("The sheets give several legal games: the players must say which it was.")
        )
    else:
        words.append(Message("The sheets give at least one legal game."))
    if any(d.ply is None and d.taken is None for d in comparison.differences):
        words.append(Message("The moves do not show which result is right."))
    if not comparison.is_exhaustive:
        words.append(Message("There were too many readings to try them all."))
    return words


def legal_sheets(difference: Difference) -> object:
    if len(difference.legal) == 1:
        return difference.legal[0].upper()
    return Message("both") if difference.legal else Message("neither")


def _row(difference: Difference) -> tuple[object, ...]:
    a, b = (text or Message("(nothing)") for text in (difference.a, difference.b))
    return difference.place, a, b, legal_sheets(difference)
