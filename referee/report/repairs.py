"""Writes a game's repairs, and the comparison of two score sheets, as text."""

from referee.model.kinds import Status
from referee.model.messages import Message, Plural, Series, Words, and_list, ply_count, shown
from referee.model.repairs import Comparison, Difference, Edit, Repair, Repairs
from referee.notation.files.records import Record
from referee.report.terminal import align_columns, escape_controls
from referee.report.text import finding_lines, headline


def repairs_text(repairs: Repairs, record: Record, colour: bool) -> str:
    verdict = repairs.verdict
    lines = [headline(verdict, colour)]
    for finding in verdict.findings:
        if finding.severity.is_fault:
            finding_text = finding_lines(
                verdict.file, finding, record, None, colour, verdict.numbering
            )
            lines += finding_text[:4]
    lines += ["", shown(conclusion(repairs))]
    for place, repair in enumerate(repairs.repairs, 1):
        lines.append(escape_controls(f"{place:>3}. {shown(repair_words(repair))}"))
    if repairs.timed_out:
        late = Message(
            "The search ran out of time, so it may have missed a repair. Raise --timeout."
        )
        lines.append(shown(late))
    return "\n".join(lines) + "\n"


def mended_line(repairs: Repairs, repair: Repair) -> str:
    """Returns the line that says what was changed in a game."""
    verdict = repairs.verdict
    mended = Message(
        "game {index} is mended: {repair}", index=verdict.index, repair=repair_words(repair)
    )
    return escape_controls(f"{verdict.file}:{verdict.line}: {shown(mended)}") + "\n"


def conclusion(repairs: Repairs) -> Words:
    """Returns the sentence that says what the search for repairs has found."""
    if repairs.verdict.status is Status.LEGAL:
        return Message("The game is legal as written: there is nothing to repair.")
    if not repairs.repairs:
        return _explain_no_repair(repairs)
    if repairs.may_have_been_played:
        slip = Message("If it was a slip of the pen after all, the game may have been:")
        return Series((_explain_as_played(repairs.fitting_plies), slip))
    size = Plural("{count} correction", "{count} corrections", len(repairs.repairs[0].slips))
    count, listed = repairs.repair_count, len(repairs.repairs)
    if repairs.unique:
        return Message("This is the only repair with {size}:", size=size)
    if count == 1:
        return Message("One repair with {size} was found; there may be others:", size=size)
    if listed < count:
        return Message(
            "The record does not settle it: {count} repairs with {size} (the likeliest {listed}):",
            count=count,
            size=size,
            listed=listed,
        )
    return Message(
        "The record does not settle it: {count} repairs with {size} (likeliest first):",
        count=count,
        size=size,
    )


def repair_words(repair: Repair) -> Words:
    edits = Series(tuple(map(edit_words, repair.edits)), "; ")
    return Message("{edits} ({slips})", edits=edits, slips=and_list(repair.slip_words))


def _explain_as_played(fitting_plies: int) -> Words:
    """Returns the sentence that says that the foul may really have been played."""
    if fitting_plies == 0:
        return Message(
            "The last move may have been played as it is written, and then needs a ruling."
        )
    return Plural(
        "The move may have been played as it is written, and then needs a ruling: "
        "the {count} ply after it fits it.",
        "The move may have been played as it is written, and then needs a ruling: "
        "the {count} plies after it fit it.",
        fitting_plies,
    )


def _explain_no_repair(repairs: Repairs) -> Words:
    """Returns the sentence that says why no repair is offered."""
    if repairs.fitting_plies:
        return Message(
            "No slip explains it: the next {count} plies fit the move as it is written, "
            "so it was really played. It needs a ruling.",
            count=repairs.fitting_plies,
        )
    if repairs.may_have_been_played:
        return _explain_as_played(0)
    if repairs.timed_out or repairs.verdict.status is not Status.ILLEGAL:
        return Message("No repair was found.")
    return Message(
        "No slip explains it: no single correction makes the game legal, "
        "and no set of likely ones was found."
    )


def edit_words(edit: Edit) -> Words:
    if edit.was is None:
        return Message("{place}: put in {move}", place=edit.place, move=edit.now)
    if edit.now is None:
        return Message("{place}: take out {move}", place=edit.place, move=edit.was)
    return Message("{place}: {was} should be {now}", place=edit.place, was=edit.was, now=edit.now)


def comparison_text(comparison: Comparison, colour: bool) -> str:
    lines = [f"A  {headline(comparison.a, colour)}", f"B  {headline(comparison.b, colour)}", ""]
    count = len(comparison.differences)
    if count:
        heads = (Message("place"), "A", "B", Message("gives a legal game"))
        rows = [heads, *map(_row, comparison.differences)]
        title = Plural("{count} difference:", "{count} differences:", count)
        lines += [shown(title), align_columns(["", *map(shown, row)] for row in rows)]
    else:
        lines.append(shown(Message("The sheets agree.")))
    lines += [escape_controls(shown(words)) for words in conclusions(comparison)]
    return "\n".join(lines) + "\n"


def conclusions(comparison: Comparison) -> list[Words]:
    """Returns the sentences that say what the arbiter can conclude from the two sheets."""
    words = list(comparison.warnings)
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
        words.append(Message("There were too many possible games to try them all."))
    return words


def legal_sheets(difference: Difference) -> object:
    """Names the sheets whose version of a difference gives a legal game: A, B, both or neither."""
    if len(difference.legal) == 1:
        return difference.legal[0].upper()
    return Message("both") if difference.legal else Message("neither")


def _row(difference: Difference) -> tuple[object, ...]:
    return difference.place, *describe_both_sheets(difference), legal_sheets(difference)


def describe_both_sheets(difference: Difference) -> tuple[Words | str, Words | str]:
    """Returns the words for what sheet A and sheet B have at a difference."""

    def words(move: str | None) -> Words | str:
        if difference.plies == 1:
            return move or Message("(nothing)")
        if move is None:
            return Message("(the sheet ends)")
        return Message("{move} and {plies} more", move=move, plies=ply_count(difference.plies - 1))

    return words(difference.a), words(difference.b)
