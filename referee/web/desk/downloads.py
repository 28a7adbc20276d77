"""Files that the page offers to save."""

import re
from pathlib import PurePosixPath

from referee.judging.judgement import Judgement
from referee.model.kinds import Form
from referee.notation.files.origin import STDIN


def file_name(file: str, index: int, ending: str) -> str:
    """A name under which to save something about one game of a file."""
    stem = "game" if file == STDIN else PurePosixPath(re.split(r"[!\\]", file)[-1]).stem
    return f"{stem}{ending}" if index == 1 else f"{stem}-{index}{ending}"


def transcript_name(judgement: Judgement, mark: str = "") -> str:
    """A name under which to save this game's transcript, or a `mark`ed version of it."""
    is_list = judgement.book is not None and judgement.book.FORM is Form.MOVE_LIST
    return file_name(judgement.file, judgement.record.index, mark + (".txt" if is_list else ".pdn"))
