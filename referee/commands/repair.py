"""`referee repair`."""

import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.batch.run import Plan
from referee.commands import common, flags
from referee.commands.exit_codes import INTERNAL_ERROR, USAGE_ERROR
from referee.judging.settings import make_settings
from referee.model.errors import RefereeError
from referee.model.kinds import Status
from referee.model.limits import SEARCH_SECONDS
from referee.model.messages import Message, game_count, shown
from referee.model.repairs import Repairs
from referee.notation.files.sources import Inputs
from referee.report.formats import json_line
from referee.report.output import Sink, output_to, protect_inputs

if TYPE_CHECKING:
    from referee.operations.mend import MendedFile
    from referee.operations.repair import RepairedGame, RepairTask


def repair(
    paths: flags.Paths,
    index: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only this game, counted from 1.")
    ] = None,
    format: flags.TextOrJson = "text",
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write the games to this file, each with its best repair.",
        ),
    ] = None,
    diff: Annotated[
        bool, typer.Option("--diff", help="Show the changes that --in-place makes.")
    ] = False,
    in_place: Annotated[
        bool, typer.Option("--in-place", help="Make each certain repair in the game's own file.")
    ] = False,
    timeout: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long to search in one game.")
    ] = SEARCH_SECONDS,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many repairs to list.")] = 10,
    game: flags.Game = None,
    option: flags.Options = None,
    jobs: flags.Jobs = None,
    encoding: flags.Encoding = None,
    no_log: flags.NeverLogs = False,
) -> int:
    """Find slips of the pen: the fewest corrections that make a game legal."""
    if output is not None and (diff or in_place):
        raise RefereeError("--output writes a new file, so it cannot go with --in-place or --diff")
    if format == "jsonl" and (diff or in_place):
        raise RefereeError(
            "--in-place and --diff report in text, so --format jsonl cannot go with them"
        )
    settings = make_settings(game, common.parse_option_flags(option), encoding=encoding)
    inputs = Inputs(paths)
    inputs.require_all()
    protect_inputs(output)
    plan = Plan(inputs=inputs, settings=settings, jobs=jobs, keeps_originals=output is not None)
    if diff or in_place:
        from referee.operations.mend import Mending, mend_files

        mending = Mending(seconds=timeout, most=limit, writes=False)
        with closing(mend_files(plan, mending, index, in_place, common.say)) as files:
            return _report_mended(files, diff, in_place)
    from referee.operations.repair import RepairTask

    task = RepairTask(seconds=timeout, most=limit, writes=output is not None)
    return _report_repairs(plan, task, index, format, output)


def _report_mended(files: "Iterable[MendedFile]", diff: bool, in_place: bool) -> int:
    """Lists what is mended and what is left, on standard error if a diff is being printed."""
    from referee.report.patch import patch_text
    from referee.report.repairs import mended_line, repairs_text

    legal = mended = left = 0
    has_bug = has_error = False
    with output_to(None, is_data=diff) as out:
        listing = Sink(sys.stderr, "standard error") if diff else out
        for file in files:
            legal += file.legal_games
            if diff and file.edited is not None:
                out.write(patch_text(file.name, file.edited, out.colour))
            for record, found in file.faulty:
                has_bug |= _has_bug(found)
                if file.edited is None or found.certain_repair is None:
                    left += 1
                    listing.write(repairs_text(found, record, listing.colour) + "\n")
                else:
                    mended += 1
                    listing.write(mended_line(found, found.certain_repair) if in_place else "")
            if file.error is not None:
                has_error = True
                common.say(file.error)
        if legal + mended + left:
            listing.write(f"{shown(_summarise_mending(legal, mended, left, in_place))}\n")
    return INTERNAL_ERROR if has_bug else USAGE_ERROR if has_error else int(left > 0)


def _summarise_mending(legal: int, mended: int, left: int, in_place: bool) -> Message:
    counts = {
        "games": game_count(legal + mended + left),
        "legal": legal,
        "mended": mended,
        "left": left,
    }
    if in_place:
        return Message(
            "{games}: {legal:,} legal as written, {mended:,} mended, {left:,} left", **counts
        )
    return Message(
        "{games}: {legal:,} legal as written, {mended:,} that --in-place mends, {left:,} left",
        **counts,
    )


def _has_bug(found: Repairs) -> bool:
    return any(finding.rule == "internal-error" for finding in found.verdict.findings)


def _report_repairs(
    plan: Plan, task: "RepairTask", index: int | None, format: str, output: Path | None
) -> int:
    """Lists each game's repairs, and writes the games to `output` with the likeliest."""
    from referee.operations.repair import repair_archive
    from referee.report.repairs import repairs_text

    has_bug = False
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        out = stack.enter_context(output_to(None))
        games = stack.enter_context(closing(repair_archive(plan, task, index, common.say)))
        written = None
        for record, found, is_alone in games:
            counts[_classify_repaired(found)] += 1
            has_bug |= _has_bug(found.repairs)
            if format == "jsonl":
                out.write(json_line(found.repairs.to_dict()))
            elif is_alone or found.repairs.verdict.status is not Status.LEGAL:
                out.write(repairs_text(found.repairs, record, out.colour))
                out.write("" if is_alone else "\n")
            if output is not None and (found.is_mended or not is_alone):
                written = written or stack.enter_context(output_to(output, is_binary=True))
                for data in (
                    record.original_bytes() if found.text is None else [found.text.encode()]
                ):
                    written.write(data)
        if format == "text" and counts.total() > 1:
            out.write(f"{shown(_summarise_repairs(counts))}\n")
    if has_bug:
        return INTERNAL_ERROR
    return 1 if counts["none"] else 0


def _classify_repaired(found: "RepairedGame") -> str:
    if found.repairs.verdict.status is Status.LEGAL:
        return "legal"
    return "only" if found.repairs.unique else "open" if found.is_mended else "none"


def _summarise_repairs(counts: Counter[str]) -> Message:
    return Message(
        "{games}: {legal:,} legal as written, {only:,} with just one repair, "
        "{open:,} with a repair that may not be the only one, {none:,} with none",
        games=game_count(counts.total()),
        legal=counts["legal"],
        only=counts["only"],
        open=counts["open"],
        none=counts["none"],
    )
