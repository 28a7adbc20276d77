"""Counts over many verdicts."""

from collections import Counter

from attrs import Factory, define

from referee.judging.judgement import Judgement


@define
class Tally:
    """`findings` are counted by severity and rule."""

    statuses: Counter[str] = Factory(Counter)
    findings: Counter[tuple[str, str]] = Factory(Counter)
    plies: int = 0

    @classmethod
    def of(cls, *judgements: Judgement) -> "Tally":
        tally = cls()
        for judgement in judgements:
            tally.count(judgement)
        return tally

    def count(self, judgement: Judgement) -> None:
        self.statuses[judgement.status] += 1
        if judgement.replay is not None:
            self.plies += judgement.replay.plies
        for objection in judgement.objections:
            self.findings[objection.severity, objection.rule] += 1

    def add(self, other: "Tally") -> None:
        self.statuses.update(other.statuses)
        self.findings.update(other.findings)
        self.plies += other.plies
