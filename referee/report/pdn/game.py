"""Writes a whole game as clean PDN 3.0. A move list keeps its lines."""

from typing import Final

from referee.judging.judgement import Judgement
from referee.model.kinds import Form
from referee.notation.movelist import without_comments
from referee.notation.pdn.lexicon import LINE_BREAK
from referee.notation.pdn.tags import blank_control_characters, is_own_comment
from referee.report.pdn.movetext import PdnStyle, movetext
from referee.report.pdn.tags import RuledGame, is_variant_in_doubt, tag_lines

__all__ = ["PdnStyle", "RuledGame", "write_pdn"]

_USUAL: Final = PdnStyle()


def write_pdn(
    judgement: Judgement,
    style: PdnStyle = _USUAL,
    tags: dict[str, str] | None = None,
    ruled: RuledGame | None = None,
) -> str:
    """Returns the clean text of a game that is legal, or that is `ruled` on.

    `tags` take the place of the game's own. It is quickest if the transcript has its annotations.
    """
    replay = judgement.replay
    assert replay is not None
    rules = replay.rules
    # With no GameType, nothing could tell a reader that the squares have other names.
    if style.notation is not None and not is_variant_in_doubt(judgement):
        rules = rules.in_notation(style.notation == "algebraic")
    if rules.book.FORM is Form.PDN:
        body = movetext(judgement, rules, style, None if ruled is None else ruled.standing)
    else:
        body = _move_list(judgement, style.strip)
    tags = judgement.transcript.tags if tags is None else tags
    return f"{tag_lines(judgement, rules, tags, ruled)}\n{body}\n\n"


def _move_list(judgement: Judgement, strips: bool) -> str:
    """Returns a move list's lines as written, without the user's comments if it `strips`."""
    header = judgement.transcript.header
    body = header.text[header.body :]
    if strips:
        body = without_comments(body, is_own_comment)
    lines = [blank_control_characters(line).rstrip(" \t") for line in LINE_BREAK.split(body)]
    return "\n".join([line for line in lines if line or not strips]).strip("\n")
