"""Turns an adjudication into the public `Ruling`: its JSON, and the sheet that is signed."""

from collections.abc import Iterator

from attrs import evolve

from referee.games.scoring import BOTH_LOSE, DRAW
from referee.judging.findings import name_of, place_finding
from referee.model.kinds import ClaimKind, ClaimResult, ProofResult, Severity
from referee.model.messages import Citation, Message, Series, Words, shown
from referee.model.ruling import (
    ClaimDetails,
    ExplainedSetUp,
    Irregularity,
    OtherEdition,
    Ruling,
    SheetRow,
)
from referee.model.verdict import Proof
from referee.notation.files.records import transcript_hash
from referee.rules.book import Remedy
from referee.rulings import wording
from referee.rulings.adjudication import Adjudication
from referee.rulings.claims import Claim
from referee.rulings.history import make_earlier_rows
from referee.rulings.irregular_moves import remedy_for
from referee.rulings.own_book import describe_own_book, identify_own_book
from referee.version import VERSION


def ruling_of(adjudication: Adjudication) -> Ruling:
    """Returns the adjudication's public ruling, worded in the current language."""
    judgement, claim, result = adjudication.judgement, adjudication.claim, adjudication.result
    numbering, remedy = judgement.numbering(), _find_remedy(adjudication)
    winner = None if result.winner in (DRAW, BOTH_LOSE) else result.winner
    irregularities = (
        Irregularity(
            finding=evolve(
                place_finding(judgement.transcript, judgement.rules, offence.objection, numbering),
                player=offence.intruder or offence.player,
            ),
            fate=offence.fate,
            decision=shown(wording.describe_decision(adjudication, offence)),
        )
        for offence in adjudication.offences
    )
    set_ups = (
        ExplainedSetUp(
            ply=set_up.plies,
            kind=set_up.kind.value,
            move=set_up.move,
            rule=set_up.rule,
            words=shown(numbering.placed(set_up.words)),
        )
        for set_up in adjudication.set_ups
    )
    editions = (
        OtherEdition(
            option=label,
            result=other.result.token,
            claim=None if other.claim is None else other.claim.verdict.value,
        )
        for label, other in adjudication.other_editions
    )
    return Ruling(
        verdict=judgement.verdict(),
        transcript_sha256=_hash_transcript(adjudication),
        version=VERSION,
        rule_book=identify_own_book(judgement.book),
        remedy=None
        if remedy is None
        else {"statement": shown(Citation(remedy.statement)), "source": remedy.source},
        irregularities=tuple(irregularities),
        set_ups=tuple(set_ups),
        plies=len(adjudication.history),
        result=result.token,
        result_basis=result.basis,
        result_reason=shown(wording.explain_result(adjudication)),
        winner=winner,
        winner_name=winner and name_of(winner, judgement.transcript.tags, judgement.book),
        claim=_claim_result(adjudication),
        claim_details=None if claim is None else _claim_details(adjudication, claim),
        claim_proof=None if claim is None else claim.proof,
        choice=adjudication.request.choice,
        arbiter=adjudication.request.arbiter,
        other_editions=tuple(editions),
        sheet=tuple(_write_sheet(adjudication)),
    )


def _claim_result(adjudication: Adjudication) -> ClaimResult | None:
    if adjudication.claim is not None:
        return adjudication.claim.verdict
    return None if adjudication.request.claim is None else ClaimResult.UNDECIDED


def _claim_details(adjudication: Adjudication, claim: Claim) -> ClaimDetails:
    details = ClaimDetails(
        kind=claim.kind.value,
        by=claim.by,
        ply=claim.plies,
        move=adjudication.request.move,
        reason=shown(claim.reason),
        rules=[test | {"words": shown(test["words"])} for test in claim.facts["rules"]],
    )
    if claim.kind is ClaimKind.TIME:
        details["fallen"], details["fell_at"] = claim.facts["fallen"], claim.facts["fell_at"]
    return details


def _write_sheet(adjudication: Adjudication) -> Iterator[SheetRow]:
    """Yields the rows of the ruling's sheet, from the game's facts to the version that ruled."""
    numbering = adjudication.judgement.numbering()
    yield from _write_game_rows(adjudication)
    if (remedy := _find_remedy(adjudication)) is not None:
        yield SheetRow(Message("Remedy"), _cite_source(Citation(remedy.statement), remedy.source))
    for offence in adjudication.offences:
        decision = wording.describe_decision(adjudication, offence)
        if offence.number is not None:
            place = numbering.place(offence.number, offence.player)
            decision = Message("At {place}: {decision}", place=place, decision=decision)
        yield SheetRow(Message("Decision"), decision)
    if adjudication.asked.choice is not None and not any(
        offence.is_chosen for offence in adjudication.offences
    ):
        unused = Message("It changes nothing: no irregular move of this game waits for one.")
        yield SheetRow(Message("Choice"), unused)
    for set_up in adjudication.set_ups:
        words = Message(
            "A set-up replaces the position {moment}. {meaning}",
            moment=numbering.after(set_up.plies),
            meaning=numbering.placed(set_up.words),
        )
        yield SheetRow(Message("Set-up"), words)
    if adjudication.claim is not None:
        yield from _write_claim_rows(adjudication, adjudication.claim)
    elif adjudication.request.claim is not None:
        unheard = Message("It cannot be judged, since the moves cannot be read.")
        yield SheetRow(Message("Claim"), unheard)
    result = wording.describe_result(adjudication, adjudication.result)
    yield SheetRow(Message("Result"), Series((result, wording.explain_result(adjudication))))
    for objection in adjudication.judgement.objections:
        if objection.rule == "variant-uncertain" and adjudication.result.token is not None:
            doubt = Message("{rule}: {words}", rule=objection.rule, words=objection.message)
            yield SheetRow(None, doubt)
    yield from make_earlier_rows(adjudication)
    for label, other in adjudication.other_editions:
        answer = () if other.claim is None else (wording.describe_claim_verdict(other.claim),)
        words = Message(
            "Under {option} the ruling would differ. {ruling}",
            option=Citation(label),
            ruling=Series((*answer, wording.describe_result(other, other.result))),
        )
        yield SheetRow(Message("Edition"), words)
    if adjudication.request.arbiter is not None:
        yield SheetRow(Message("Arbiter"), adjudication.request.arbiter)
    yield SheetRow(Message("Transcript"), f"SHA-256 {_hash_transcript(adjudication)}")
    yield SheetRow(Message("Ruled by"), f"referee {VERSION}")


def _write_game_rows(adjudication: Adjudication) -> Iterator[SheetRow]:
    """Yields the sheet's rows on the event, the players and the rules."""
    tags, book = adjudication.judgement.transcript.tags, adjudication.judgement.book
    labels = {
        "Event": Message("Event"),
        "Site": Message("Site"),
        "Date": Message("Date"),
        "Round": Message("Round"),
    }
    for tag, label in labels.items():
        if tags.get(tag, "").strip("?-. "):
            yield SheetRow(label, tags[tag])
    if book is not None and adjudication.last is not None:
        players = tuple(
            wording.name_player(adjudication, player) for player in adjudication.last.rules.players
        )
        yield SheetRow(Message("Players"), Series(players, ", "))
        editions = [f"{key}={book.chosen[key]}" for key, o in book.options.items() if o.since]
        others = [f"{key}={value}" for key, value in book.list_changed_options().items()]
        options = map(Citation, dict.fromkeys([*editions, *others]))
        yield SheetRow(Message("Rules"), Series((Citation(book.name), *options), ", "))
    if book is not None and (words := describe_own_book(book)) is not None:
        yield SheetRow(Message("Rule book"), words)


def _write_claim_rows(adjudication: Adjudication, claim: Claim) -> Iterator[SheetRow]:
    yield SheetRow(Message("Claim"), wording.describe_claim(adjudication, claim))
    yield SheetRow(None, wording.describe_claim_verdict(claim))
    for test in claim.facts["rules"]:
        counted = Message("{rule}: {words}", rule=test["rule"], words=test["words"])
        yield SheetRow(None, _cite_source(counted, test["source"]))
    if claim.proof is not None:
        yield SheetRow(None, _describe_proof(claim.proof, bool(claim.facts["rules"])))


def _describe_proof(proof: Proof, has_counts: bool) -> Words:
    if proof.result is ProofResult.CONFIRMED and has_counts:
        return Message("Z3 followed the game to the claim, and confirms the counts.")
    if proof.result is ProofResult.CONFIRMED:
        return Message("Z3 followed the game to the claim, and confirms this.")
    if proof.result is ProofResult.TIMEOUT:
        return Message("Unproved: Z3 ran out of time.")
    return Message("Z3 disagrees.")


def _cite_source(words: Words, source: str) -> Words:
    return Message("{words} ({source})", words=words, source=Citation(source))


def _find_remedy(adjudication: Adjudication) -> Remedy | None:
    """Returns the remedy for the game's first foul, or None if there is nothing to remedy."""
    book = adjudication.judgement.book
    # A forfeit that the record states has left nothing to remedy.
    offences = (offence for offence in adjudication.offences if not offence.is_recorded)
    fouls = [o.objection for o in offences if o.objection.severity is Severity.VIOLATION]
    if book is None or not fouls or fouls[0].rule == "game-over":
        return None
    return remedy_for(book, fouls[0].rule)


def _hash_transcript(adjudication: Adjudication) -> str:
    return transcript_hash(adjudication.judgement.record.text).hex()
