"""`repair --in-place` and `--diff`: each game's certain repair, made in the file where it lies."""

import os
from collections.abc import Generator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from attrs import evolve, frozen

from referee.batch.run import Plan
from referee.batch.workers import Warn
from referee.judging.judgement import Judgement
from referee.model.errors import RefereeError
from referee.model.kinds import Status
from referee.model.language import in_language
from referee.model.repairs import Repairs
from referee.notation.files.origin import STDIN, printable_path
from referee.notation.files.records import Record
from referee.notation.files.sources import Inputs, is_packed, is_pipe
from referee.operations.repair import RepairedGame, RepairTask, repair_archive
from referee.repairs.file_edits import EditedFile, edit_file
from referee.report.output import rewrite_input


class MendedFile(NamedTuple):
    """The outcome of mending one file.

    `faulty` are its games that are not legal as written, and `legal_games` counts the others.
    `edited` has the certain repairs, and is None if there are none or if an `error` stopped them.
    """

    name: str
    legal_games: int = 0
    faulty: tuple[tuple[Record, Repairs], ...] = ()
    edited: EditedFile | None = None
    error: RefereeError | None = None


@frozen(kw_only=True)
class Mending(RepairTask):
    """The task that finds each game's repairs, with their comments in English."""

    def result(self, judgement: Judgement) -> RepairedGame:
        # The comment at an edit goes into the user's file, and every encoding can hold English.
        with in_language("en"):
            return super().result(judgement)


def mend_files(
    plan: Plan, task: Mending, index: int | None, writes: bool, warn: Warn
) -> Generator[MendedFile, None, None]:
    """Mends each file, and yields its outcome. No file is changed unless `writes` is true."""
    files: dict[str, str] = {}
    for file in plan.inputs.files:
        if reason := _why_not_mendable(file):
            yield MendedFile(file, error=RefereeError(reason))
        else:
            files.setdefault(os.path.realpath(file), file)
    if not files:
        return
    stamps = {printable_path(file): (Path(file), _read_stamp(file)) for file in files.values()}
    plan = evolve(plan, inputs=Inputs(list(files.values())))
    with closing(repair_archive(plan, task, index, warn)) as games:
        for name, of_file in groupby(games, lambda game: game[1].repairs.verdict.file):
            legal_games, faulty = 0, []
            for record, found, _ in of_file:
                if found.repairs.verdict.status is Status.LEGAL:
                    legal_games += 1
                else:
                    faulty.append((record, found.repairs))
            mended = MendedFile(name, legal_games, tuple(faulty))
            try:
                mended = mended._replace(edited=_mend(*stamps[name], faulty, writes))
            except RefereeError as error:
                mended = mended._replace(error=error)
            yield mended


def _why_not_mendable(file: str) -> str | None:
    if is_pipe(file):
        name = "standard input" if file == STDIN else f"the pipe {printable_path(file)}"
        return f"{name} cannot be mended in place: save it as a file, or use --output"
    if is_packed(file):
        return f"{printable_path(file)} is packed, and cannot be mended in place: unpack it first"
    return None


def _mend(
    path: Path, stamp: tuple[int, ...], faulty: list[tuple[Record, Repairs]], writes: bool
) -> EditedFile | None:
    """Applies the certain repairs. `stamp` is the file's from before it was judged."""
    games = [(record, r.certain_repair.text) for record, r in faulty if r.certain_repair]
    if not games:
        return None
    try:
        data = path.read_bytes()
    except OSError as error:
        raise RefereeError(f"{path}: cannot read it again: {error.strerror}") from None
    if _read_stamp(path) != stamp:
        raise RefereeError(f"{path} has changed meanwhile, so it is left as it is")
    # A file that starts in ASCII shows its encoding late, so the last record knows best.
    edited = edit_file(data, games[-1][0].encoding, games)
    if edited is None:
        raise RefereeError(f"{path} is left as it is: its encoding would not give back every byte")
    if writes:
        rewrite_input(path, data, edited.data)
    return edited


def _read_stamp(file: str | Path) -> tuple[int, ...]:
    """Returns a file's inode, size and times, which show whether it has changed."""
    try:
        status = os.stat(file)
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
