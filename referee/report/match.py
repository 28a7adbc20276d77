"""Writes an engine match as text: a line as each game ends, and the score."""

from referee.model.kinds import Severity
from referee.model.match import Match
from referee.model.messages import Message, Words, shown
from referee.report.terminal import escape_controls
from referee.report.text import proof_words


def latest_game_text(match: Match) -> str:
    """Returns the line for the game just ended and the score, with any failure's evidence."""
    game = match.games[-1]
    count = f"{game.round:>{len(str(match.planned))}}/{match.planned}"
    score = f"+{match.wins} ={match.draws} -{match.losses}"
    lines = [
        f"{count}  {game.white} – {game.black}  {game.result or '*':3}  {score}  {game.reason}"
    ]
    for finding in game.verdict.findings:
        if finding.severity is not Severity.NOTE:
            message = finding.shown_message
            lines.append(f"    {finding.severity}[{finding.rule}]: {message}")
            if finding.proof is not None:
                lines.append(f"    Z3: {proof_words(finding)}")
    lines += [f"    | {line}" for line in game.last_lines]
    return "".join(f"{escape_controls(line)}\n" for line in lines)


def score_text(match: Match) -> str:
    """Returns the match's final score, its Elo difference, and any reason to doubt them."""
    first, second = match.engines
    lines: list[Words] = [
        Message(
            "{first} against {second}: won {wins}, drawn {draws}, lost {losses}",
            first=first,
            second=second,
            wins=match.wins,
            draws=match.draws,
            losses=match.losses,
        )
    ]
    if match.score is not None:
        percent, elo = 100 * match.score, _elo_words(match)
        lines.append(Message("Score: {percent:.1f}%. {elo}", percent=percent, elo=elo))
    if match.unfinished:
        lines.append(Message("Games with no result, not counted: {count}", count=match.unfinished))
    if repeated := sum(game.repeats is not None for game in match.games):
        lines.append(
            Message(
                "Games that repeat an earlier one: {count}. They make the score look more certain "
                "than it is, so play from more openings.",
                count=repeated,
            )
        )
    return "".join(f"{escape_controls(shown(line))}\n" for line in lines)


def _elo_words(match: Match) -> Words:
    if match.elo is None:
        return Message("No Elo difference can be given until both have scored.")
    if match.elo_error is None:
        return Message(
            "Elo difference: {elo:+.0f}. Its error cannot be estimated from these games.",
            elo=match.elo,
        )
    return Message(
        "Elo difference: {elo:+.0f} ± {error:.0f} (95%).", elo=match.elo, error=match.elo_error
    )
