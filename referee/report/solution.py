"""Writes the answer of `referee solve` as text for the terminal."""

from textwrap import wrap

from referee.model.messages import Citation, Message, ply_count, shown
from referee.model.solution import Solution
from referee.report.terminal import escape_controls

_WIDTH = 100


def solution_text(solution: Solution) -> str:
    heading = ": ".join(filter(None, [shown(Citation(solution.game)), solution.position]))
    lines = [heading, *wrap(shown(solution.words), _WIDTH, break_on_hyphens=False)]
    if solution.line:
        length = ply_count(len(solution.line))
        words = Message("The line, in {plies}: {line}", plies=length, line=" ".join(solution.line))
        lines += wrap(shown(words), _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
    if solution.odds is not None:
        chances = [*solution.odds.items(), (shown(Message("nobody wins")), solution.nobody)]
        decimals = 2 if solution.exact else 1
        lines += [f"{chance:>9.{decimals}%}  {name}" for name, chance in chances]
    return "".join(f"{escape_controls(line)}\n" for line in lines)
