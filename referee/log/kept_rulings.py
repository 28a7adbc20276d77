"""A ruling into the log, and out again just as it was given."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from attrs import asdict, astuple, evolve, fields_dict

from referee.dispute.adjudication import Adjudication, adjudicate
from referee.dispute.asked import Asked
from referee.dispute.issuing import ruling_of
from referee.games.account import Objection
from referee.judging.detection import Prefix
from referee.judging.judge import judge
from referee.judging.judgement import Judgement
from referee.judging.settings import Settings
from referee.log.database import Log
from referee.log.rows import text_key
from referee.log.rulings import fetch_ruling, write_ruling
from referee.model.errors import RefereeError
from referee.model.kinds import Prove
from referee.model.language import ENGLISH, in_language
from referee.model.messages import Citation, Message, Moment, Plural, Series
from referee.model.numbering import Numbering
from referee.model.ruling import Irregularity, Ruling, SheetRow
from referee.model.verdict import Finding, Outcome, Proof, Verdict
from referee.notation.records import Record
from referee.notation.transcript import Transcript

# By the key of a text, and the game as which it was ruled on.
Requests = Mapping[tuple[bytes, str | None], Asked]


class Reopened(NamedTuple):
    """`case` is today's, for drawing the boards. It is None if today's ruling would differ."""

    id: int
    ruled: str
    ruling: Ruling
    record: Record
    case: Adjudication | None


def keep_ruling(log: Log, case: Adjudication) -> int:
    """Gives the ruling's id. The same ruling on the same text is kept once."""
    with in_language(ENGLISH):
        judgement, ruling = case.judgement, ruling_of(case)
        ruled = ruling.to_dict()
    findings = [*ruling.verdict.findings, *(item.finding for item in ruling.irregularities)]
    numbering, book = ruling.verdict.numbering, judgement.book
    details = {
        "asked": asdict(case.asked),
        "sheet": [[_stored(label), _stored(text)] for label, text in ruling.sheet],
        "words": [_stored(finding.words) for finding in findings],
        "witnesses": [_stored(finding.proof and finding.proof.words) for finding in findings],
        "numbering": numbering and astuple(numbering),
    }
    # The game is fixed, since the file from which it may have been detected is not kept.
    settings = judgement.settings if book is None else judgement.settings.under(book)
    is_renewed = False
    if case.asked.bears_on_result:
        # To go back to an earlier decision is a decision too, which has to be the latest.
        in_force = request_for(requests_in(log, judgement.record), judgement)
        is_renewed = in_force not in (None, case.asked)
    return write_ruling(log, judgement.record, settings, ruled, ruling.arbiter, details, is_renewed)


def requests_in(log: Log, only: Record | None = None) -> Requests:
    """The claim, choice or decision that counts in each game: the latest.

    A later ruling that was asked for with none does not undo it.
    """
    sql = """
        SELECT hash, json_extract(verdict, '$.game') AS game,
            json_extract(details, '$.asked') AS asked
        FROM ruling_log WHERE :key IS NULL OR hash = :key ORDER BY id
    """
    found = {}
    for row in log.rows(sql, {"key": only and text_key(only.text)}):
        asked = Asked(**json.loads(row["asked"] or "{}"))
        if asked.bears_on_result:
            found[row["hash"], row["game"]] = asked
    return found


def request_for(requests: Requests, judgement: Judgement) -> Asked | None:
    game = None if judgement.book is None else judgement.book.id
    return requests.get((text_key(judgement.record.text), game)) if requests else None


def reopen_ruling(log: Log, ruling_id: int) -> Reopened:
    row = fetch_ruling(log, ruling_id)
    ruling = _restored_ruling(row["verdict"], row["details"])
    case = _ruled_again(row["record"], row["settings"], row["details"].get("asked", {}), ruling)
    return Reopened(row["id"], row["ruled"], ruling, row["record"], case)


def _ruled_again(
    record: Record, settings: Settings, asked: Mapping[str, Any], given: Ruling
) -> Adjudication | None:
    def gist(ruling: Ruling) -> object:
        findings = [(found.rule, found.ply) for found in ruling.verdict.findings]
        fates = [(item.finding.ply, item.fate) for item in ruling.irregularities]
        return findings, fates, ruling.plies, ruling.result, ruling.claim

    transcript = Transcript(record, annotated=True)
    settings = evolve(settings, prove=Prove.NONE)
    judgement = judge(transcript, settings, Prefix(), given.verdict.file, history=True)
    judgement = _with_doubts(judgement, given.verdict)
    try:
        case = adjudicate(judgement, Asked(**asked))
    except RefereeError:
        return None
    return case if gist(ruling_of(case)) == gist(given) else None


def _with_doubts(judgement: Judgement, given: Verdict) -> Judgement:
    """The game is named this time, so a doubt about its variant has to be put back."""
    objections = list(judgement.objections)
    for place, found in enumerate(given.findings):
        if found.rule == "variant-uncertain":
            objections.insert(place, Objection(found.severity, found.rule, Citation(found.message)))
    return judgement._replace(objections=tuple(objections))


def _restored_ruling(ruled: Mapping[str, Any], details: Mapping[str, Any]) -> Ruling:
    words, witnesses = iter(details.get("words", ())), iter(details.get("witnesses", ()))

    def finding(entry: Mapping[str, Any]) -> Finding:
        witness = _restored_words(next(witnesses, None))
        proof = entry["proof"] and _restored(Proof, entry["proof"], words=witness)
        found: Finding = _restored(
            Finding, entry, proof=proof, words=_restored_words(next(words, None))
        )
        return found

    slot, columns, restarts = details.get("numbering") or (0, (), ())
    verdict = _restored(
        Verdict,
        ruled,
        outcome=ruled["outcome"] and _restored(Outcome, ruled["outcome"]),
        findings=tuple(map(finding, ruled["findings"])),
        numbering=Numbering(slot, tuple(columns), tuple(map(tuple, restarts))),
    )
    entry = ruled["ruling"]
    items = (_restored(Irregularity, i, finding=finding(i)) for i in entry["irregularities"])
    ruling: Ruling = _restored(
        Ruling,
        entry,
        verdict=verdict,
        irregularities=tuple(items),
        claim_proof=entry["claim_proof"] and _restored(Proof, entry["claim_proof"]),
        sheet=tuple(SheetRow(*map(_restored_words, row)) for row in details.get("sheet", ())),
    )
    return ruling


def _restored(kind: Any, entry: Mapping[str, Any], **given: Any) -> Any:
    """An attrs value from its JSON, with the `given` fields in place of the entry's own."""
    known = {key: value for key, value in entry.items() if key in fields_dict(kind)}
    return kind(**{k: tuple(v) if isinstance(v, list) else v for k, v in known.items()} | given)


def _stored(words: object) -> object:
    """Words as JSON, so that a logged ruling can be worded in any language."""
    match words:
        case Message():
            arguments = {name: _stored(value) for name, value in words.arguments}
            return {"message": words.template, "arguments": arguments}
        case Plural():
            return {"plural": [words.one, words.many, words.count]}
        case Citation():
            return {"citation": words.text}
        case Series():
            return {"series": list(map(_stored, words.parts)), "separator": words.separator}
        case Moment():
            return _stored(words.plain())
    return words if words is None or type(words) in (int, float) else str(words)


def _restored_words(stored: Any) -> Any:
    match stored:
        case {"message": template, "arguments": arguments}:
            return Message(template, **{n: _restored_words(v) for n, v in arguments.items()})
        case {"plural": [one, many, count]}:
            return Plural(one, many, count)
        case {"citation": text}:
            return Citation(text)
        case {"series": parts, "separator": separator}:
            return Series(tuple(map(_restored_words, parts)), separator)
    return stored
