"""Writes a rejected game so that a person can work from it, and checking it finds the same."""

import json

from referee.judging.detection import FileStart
from referee.judging.judge import replay_game
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.model.kinds import GameSource, Status
from referee.model.messages import shown
from referee.model.verdict import Finding
from referee.notation.entries import Replacement, walk_entries
from referee.notation.files.records import REJECT_HEADING, Record
from referee.notation.header import Header
from referee.notation.pdn.tags import format_comment, tag_end, tag_line
from referee.notation.transcript import Transcript
from referee.report.pdn.tags import write_variant


def reject_heading(place: str, reason: str) -> str:
    """Returns the comment above a rejected game. The reader takes it for no part of the game."""
    return REJECT_HEADING + format_comment(f"{place}: {reason}")[1:] + "\n"


def describe_finding(finding: Finding) -> str:
    """Returns a finding in one line, with the move that it is about and its rule id."""
    line = "" if finding.line is None else f" at line {finding.line}"
    move = f", {finding.move}" if finding.move else ""
    words = finding.shown_message
    return f"{finding.severity}{line}{move}: {words} ({finding.rule})"


def self_contained_text(judgement: Judgement) -> str:
    """Returns the record's text, with what its file or the options had told about it.

    That is its variant, its options and the numbering of its squares.
    """
    transcript, record, settings = judgement.transcript, judgement.record, judgement.settings
    if record.failure is not None:
        # The brace is left open, so that a game whose file broke off cannot pass for a whole one.
        return f"{record.text}\n{format_comment(shown(record.failure.message))[:-1]}".lstrip()
    text, tags = record.text, dict(transcript.tags)
    if judgement.choice is None or judgement.rules is None:
        tags |= {} if settings.game is None else {"Game": settings.game}
    else:
        if transcript.from_zero is not None:
            moves = (entry for entry in walk_entries(transcript.entries()) if entry.move)
            text = transcript.edited(Replacement(m.start, m.end, str(m.move)) for m in moves)
        if judgement.choice.source is not GameSource.TAG or settings.options:
            write_variant(tags, judgement, judgement.rules)
    if tags == transcript.tags:
        return text
    tagged = _with_tags(text, tags)
    # A tag must not make a game of what was only prose, stray moves or a broken header.
    if judgement.status in (Status.UNREADABLE, Status.UNDECIDED):
        alone = replay_game(Transcript(Record(tagged)), Settings(), FileStart())
        return tagged if alone.status is judgement.status else text
    return tagged


def _with_tags(text: str, tags: dict[str, str]) -> str:
    """Returns the text with just these tags. Those that it has already stay as they are written."""
    header = Header(text)
    added = {name: value for name, value in tags.items() if header.tags.get(name) != value}
    removed = [name for name, value in header.tags.items() if tags.get(name) != value]
    if header.is_json:
        members = json.dumps(dict.fromkeys(removed, "") | added, ensure_ascii=False)[1:-1]
        before, brace, after = text.rpartition("}")
        return f"{before.rstrip()}, {members}{brace}{after}" if members else text
    lines = [tag_line(name, value) for name, value in added.items()]
    above, below = text[: header.body], text[header.body :]
    for start in sorted(map(header.offset, removed), reverse=True):
        above = above[:start] + above[tag_end(text, start, len(text)) :].lstrip("\r\n")
    above = "\n".join([above.rstrip(), *lines]).lstrip()
    return above + (below if header.tags else f"\n\n{below}")
