"""The closed sets, as words for people."""

from referee.model.kinds import Severity, Status
from referee.model.messages import Message, Plural, Words


def status_name(status: Status) -> Words:
    return {
        Status.LEGAL: Message("legal"),
        Status.ILLEGAL: Message("illegal"),
        Status.UNREADABLE: Message("unreadable"),
        Status.UNDECIDED: Message("undecided"),
    }[status]


def status_count(status: Status, games: int) -> Words:
    return {
        Status.LEGAL: Plural("{count} legal", "{count} legal", games),
        Status.ILLEGAL: Plural("{count} illegal", "{count} illegal", games),
        Status.UNREADABLE: Plural("{count} unreadable", "{count} unreadable", games),
        Status.UNDECIDED: Plural("{count} undecided", "{count} undecided", games),
    }[status]


def severity_name(severity: Severity) -> Words:
    return {
        Severity.VIOLATION: Message("violation"),
        Severity.ERROR: Message("error"),
        Severity.WARNING: Message("warning"),
        Severity.NOTE: Message("note"),
    }[severity]
