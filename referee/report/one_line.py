"""Writes findings as one line each, for editors and for GitHub Actions."""

import posixpath
from pathlib import PurePath

from referee.model.kinds import Severity
from referee.model.verdict import Finding, Verdict
from referee.report.terminal import painted, safe
from referee.report.text import move_words

# Tools know only these three levels. To them a violation is an error too.
_GITHUB_LEVELS = {Severity.WARNING: "warning", Severity.NOTE: "notice"}
_MESSAGE_ESCAPES = {ord("%"): "%25"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}


def concise_lines(verdict: Verdict, colour: bool) -> str:
    """Returns `FILE:LINE:COLUMN: severity[rule]: message` for each finding."""
    return "".join(
        f"{safe(verdict.file)}:{finding.line}:{finding.column}: "
        f"{painted(f'{finding.severity}[{finding.rule}]', finding.severity, colour)}: "
        f"{_describe(verdict, finding)}\n"
        for finding in verdict.findings
    )


def github_lines(verdict: Verdict) -> str:
    """Returns, for each finding, the workflow command that annotates its line."""
    file = safe(posixpath.normpath(PurePath(verdict.file).as_posix()))
    lines = []
    for finding in verdict.findings:
        place = f"file={file.translate(_PROPERTY_ESCAPES)},line={finding.line},col={finding.column}"
        title = f"referee ({finding.rule})".translate(_PROPERTY_ESCAPES)
        # The job's log shows only the message, so that repeats the place.
        message = f"{file}:{finding.line}:{finding.column}: {_describe(verdict, finding)}"
        level = _GITHUB_LEVELS.get(finding.severity, "error")
        lines.append(f"::{level} {place},title={title}::{message.translate(_MESSAGE_ESCAPES)}\n")
    return "".join(lines)


def _describe(verdict: Verdict, finding: Finding) -> str:
    message = finding.shown_message
    move = move_words(finding, verdict.numbering)
    return safe(f"{message} ({move.lstrip(',: ')})" if move else message)
