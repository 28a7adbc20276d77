"""Names the files that the desk offers to save."""

import re
from pathlib import PurePosixPath

from referee.judging.judgement import Judgement
from referee.model.kinds import Form
from referee.notation.files.origin import STDIN
from referee.rules.book import RuleBook


def file_name(file: str, index: int, ending: str) -> str:
    """Returns a name under which to save something about one game of a file."""
    stem = "game" if file == STDIN else PurePosixPath(re.split(r"[!\\]", file)[-1]).stem
    return f"{stem}{ending}" if index == 1 else f"{stem}-{index}{ending}"


def transcript_name(judgement: Judgement, mark: str = "") -> str:
    """Returns a name under which to save this game's transcript, or a `mark`ed version of it."""
    return file_name(judgement.file, judgement.record.index, mark + _ending(judgement.book))


def sheet_name(book: RuleBook) -> str:
    """Returns a name under which to save a game that was entered on the board."""
    return book.id + _ending(book)


def _ending(book: RuleBook | None) -> str:
    return ".txt" if book is not None and book.FORM is Form.MOVE_LIST else ".pdn"
