"""Puts an adjudication's decisions into words."""

from referee.games.plies import Replay
from referee.games.scoring import BOTH_LOSE, DRAW
from referee.judging.findings import describe_player
from referee.judging.results import (
    Result,
    deciding_end,
    is_conflicting,
    passed_draw,
    recorded_winner,
    ruling_in_tag,
    termination_of,
)
from referee.model.kinds import Basis, ClaimKind, ClaimResult, Fate, OutcomeKind
from referee.model.messages import Citation, Message, Moment, Series, Words
from referee.rulings.adjudication import Adjudication
from referee.rulings.claims import Claim
from referee.rulings.irregular_moves import Offence, find_first_offence, remedy_for


def name_player(adjudication: Adjudication, player: str) -> Words | str:
    """Returns the words for the player of this side, with the name that the record gives."""
    book = adjudication.judgement.book
    return (
        player
        if book is None
        else describe_player(player, adjudication.judgement.transcript.tags, book)
    )


def describe_decision(adjudication: Adjudication, offence: Offence) -> Words:
    """Returns the words on what becomes of an irregular move, with the article that says so."""
    objection, book = offence.objection, adjudication.judgement.book
    words = _describe_fate(
        adjudication, offence, "" if objection.ply is None else objection.ply.text
    )
    is_remedied = offence.fate not in (Fate.IMPOSSIBLE, Fate.TOO_LATE, Fate.UNKNOWN, Fate.DOUBTFUL)
    articles = remedy_for(book, objection.rule).articles if book and is_remedied else {}
    if objection.rule not in articles or offence.is_recorded:
        return words
    return Message("{words} ({source})", words=words, source=Citation(articles[objection.rule]))


def _describe_fate(adjudication: Adjudication, offence: Offence, move: str) -> Words:
    book = adjudication.judgement.book
    is_cautioned = (
        book and remedy_for(book, offence.objection.rule).kind == "cautioned-then-forfeits"
    )
    match offence.fate:
        case Fate.STANDS if offence.is_chosen:
            return Message("{move} stands: the opponent chose to let it.", move=move)
        case Fate.STANDS if offence.intruder and offence.player:
            return Message(
                "{move} stands: {intruder} moved out of turn, and {opponent} accepted it by "
                "playing on.",
                move=move,
                intruder=name_player(adjudication, offence.intruder),
                opponent=name_player(adjudication, offence.player),
            )
        case Fate.STANDS:
            return Message("{move} stands: the opponent accepted it by playing on.", move=move)
        case Fate.PUT_RIGHT:
            return Message(
                "{move} was taken back: the set-up after it restores the position.", move=move
            )
        case Fate.OPEN:
            return Message(
                "The opponent chooses whether {move} stands, or is taken back for a legal move.",
                move=move,
            )
        case Fate.TAKEN_BACK if is_cautioned:
            return Message(
                "{move} is taken back for a legal move, and the player is cautioned: "
                "another illegal move forfeits the game.",
                move=move,
            )
        case Fate.TAKEN_BACK if offence.is_chosen:
            return Message(
                "{move} is taken back, as the opponent chose, and a legal move is played.",
                move=move,
            )
        case Fate.TAKEN_BACK:
            return Message(
                "{move} and what follows it are taken back, and a legal move is played.", move=move
            )
        case Fate.FORFEITS if offence.is_recorded:
            return Message("{move} forfeits the game, as the record says.", move=move)
        case Fate.FORFEITS:
            return _describe_forfeit(adjudication, offence, move)
        case Fate.IMPOSSIBLE:
            return Message(
                "{move} cannot be carried out on the board, so the record cannot be followed past "
                "it. It may be a slip of the pen, which a repair would find.",
                move=move,
            )
        case Fate.TOO_LATE:
            return Message("{move} and what follows it are void: the game was over.", move=move)
        case Fate.UNKNOWN:
            return Message("A move is missing here, so the record cannot be followed past it.")
    return Message("Nothing can be ruled here: the finding above says why.")


def _describe_forfeit(adjudication: Adjudication, offence: Offence, move: str) -> Words:
    first = find_first_offence(adjudication.offences[:-1], offence.player)
    if first is None:
        return Message("{move} is called after a caution, and forfeits the game.", move=move)
    return Message(
        "{move} is called, and forfeits the game: the same player had already made an illegal "
        "move, {first} ({place}).",
        move=move,
        first=first.text,
        place=adjudication.judgement.numbering().place(first.number, first.player),
    )


def describe_claim(adjudication: Adjudication, claim: Claim) -> Words:
    """Returns the sentence that says who claims what, and when."""
    moment = adjudication.judgement.numbering().after(claim.plies)
    player = Message("A player") if claim.by is None else name_player(adjudication, claim.by)
    if claim.kind is ClaimKind.TIME:
        return Message("{player} claims a win on time {moment}.", player=player, moment=moment)
    if adjudication.request.move is None:
        return Message("{player} claims a draw {moment}.", player=player, moment=moment)
    return Message(
        "{player} claims a draw {moment}, and announces {move}.",
        player=player,
        moment=moment,
        move=adjudication.request.move,
    )


def describe_claim_verdict(claim: Claim) -> Words:
    if claim.verdict is ClaimResult.UPHELD:
        return Message("Upheld: {reason}", reason=claim.reason)
    if claim.verdict is ClaimResult.REFUSED:
        return Message("Refused: {reason}", reason=claim.reason)
    return Message("Undecided: {reason}", reason=claim.reason)


def describe_result(adjudication: Adjudication, result: Result) -> Words:
    """Returns the result in words, with the winner's name and colour."""
    token, winner = result.token, result.winner
    if token is None:
        return Message("No result.")
    if winner is None:
        return Message("{result}.", result=token)
    if winner == DRAW:
        return (
            Message("{result}: a draw.", result=token) if token[0].isdigit() else Message("A draw.")
        )
    if winner == BOTH_LOSE:
        return Message("{result}: both players lose.", result=token)
    if token.casefold().rstrip(".") == winner.casefold():
        return Message("{player} wins.", player=winner)
    return Message(
        "{result}: {player} wins.", result=token, player=name_player(adjudication, winner)
    )


def explain_result(adjudication: Adjudication) -> Words:
    """Returns the words that say why the adjudication's result stands, or why there is none."""
    last, basis, claim = adjudication.last, adjudication.result.basis, adjudication.claim
    if adjudication.result_from is not None:
        return adjudication.result_from.reason
    if basis is Basis.ARBITER and adjudication.request.result is None:
        tag = ruling_in_tag(adjudication.judgement.transcript)[:300]
        return Message("The Ruling tag says: {tag}", tag=tag)
    if basis is Basis.ARBITER:
        return Message("The arbiter so decides: {reason}", reason=adjudication.request.reason)
    if last is None or adjudication.is_doubtful:
        return Message("The game cannot be read, or cannot be followed to its end.")
    if basis is Basis.FORFEIT and adjudication.offences[-1].is_recorded:
        return Message("The game was stopped at the illegal move, and the recorded loss stands.")
    if basis is Basis.FORFEIT:
        return Message("The game is forfeited by a second illegal move.")
    sentences: list[Words]
    if basis is Basis.CLAIM:
        sentences = [Message("The claim is upheld.")]
    elif not adjudication.is_settled:
        return _explain_unsettled(adjudication, adjudication.offences[-1])
    else:
        sentences = (
            _explain_board_result(adjudication, last)
            if deciding_end(last)
            else _explain_recorded_result(adjudication, last)
        )
        if claim is not None and claim.result not in (
            None,
            adjudication.result._replace(basis=Basis.CLAIM),
        ):
            sentences.append(Message("The claim was good, but the board comes before a claim."))
    if adjudication.result.token is not None:
        sentences.append(Message("(House ruling on which result stands.)"))
    return adjudication.judgement.numbering().placed(Series(tuple(sentences)))


def _explain_unsettled(adjudication: Adjudication, offence: Offence) -> Words:
    """Returns the reason why there is no result while this offence stops the game."""
    numbering, ply = adjudication.judgement.numbering(), offence.objection.ply
    rules = adjudication.judgement.rules
    if offence.fate is Fate.TAKEN_BACK and ply is not None and rules is not None:
        # After a move out of turn, it is not the offender who plays.
        place = numbering.place(ply.number, rules.turn(ply.before))
        return Message("The game goes on from {place}.", place=place)
    place = numbering.place(offence.number or 1, offence.player)
    return Message("None can be confirmed until {place} is settled.", place=place)


def _explain_board_result(adjudication: Adjudication, last: Replay) -> list[Words]:
    """Returns the sentences on how the game ended on the board, and whether the record agrees."""
    transcript, end = adjudication.judgement.transcript, deciding_end(last)
    assert end is not None
    facts = {
        "moment": Moment(last.plies),
        "detail": end.detail,
        "source": Citation(last.rules.book.source_of(end.rule) or end.rule),
    }
    if end.winner is not None:
        board = Message(
            "On the board {player} wins {moment}: {detail} ({source}).",
            player=name_player(adjudication, end.winner),
            **facts,
        )
    elif end.kind is OutcomeKind.DRAW:
        board = Message("On the board it is a draw {moment}: {detail} ({source}).", **facts)
    else:
        board = Message("On the board it is a deadlock {moment}: {detail} ({source}).", **facts)
    recorded, draw = recorded_winner(transcript, last), passed_draw(last)
    if adjudication.result.basis is Basis.RECORD and recorded == DRAW and draw is not None:
        why = Message(
            "But the game was drawn {moment} ({rule}), and the recorded draw stands.",
            moment=Moment(draw.ply or 0),
            rule=draw.rule,
        )
        return [board, why]
    if adjudication.result.basis is Basis.RECORD:
        return [board, Message("But the game is recorded as lost for both, and that stands.")]
    if recorded is None:
        return [board]
    if recorded == adjudication.result.winner:
        return [board, Message("The recorded result stands.")]
    sentences: list[Words] = [
        board,
        Message("This replaces the recorded {result}.", result=transcript.recorded_result()),
    ]
    if termination := termination_of(transcript):
        sentences.append(
            Message(
                "Termination says {tag!r}: if that ended the game first, it is for the arbiter "
                "to decide so.",
                tag=termination[:100],
            )
        )
    return sentences


def _explain_recorded_result(adjudication: Adjudication, last: Replay) -> list[Words]:
    """Returns the sentences on the result of a game that the moves do not decide."""
    transcript, end = adjudication.judgement.transcript, last.end
    sentences: list[Words]
    if adjudication.result.token is not None:
        sentences = [Message("The moves do not decide the game, so the recorded result stands.")]
        if (
            adjudication.result.winner in last.rules.players
            and not last.rules.scoring.order_is_certain
        ):
            sentences.append(
                Message(
                    "It is read with the score of {player} first; files disagree on that.",
                    player=name_player(adjudication, last.rules.book.opener),
                )
            )
    elif is_conflicting(transcript, last):
        sentences = [Message("The record gives two results, and the moves decide nothing.")]
    else:
        sentences = [Message("The game is unfinished, and no result is recorded.")]
    if end is not None and end.kind is OutcomeKind.DRAW:
        facts = {"moment": Moment(last.end_ply), "rule": end.rule}
        if end.is_open:
            facts["detail"] = end.detail
            sentences.append(
                Message("It is open whether it was a draw {moment} ({rule}): {detail}.", **facts)
            )
        elif passed_draw(last) is not None:
            sentences.append(Message("A draw arose {moment} ({rule}), but play went on.", **facts))
        elif last.plies:
            sentences.append(
                Message("The draw {moment} ({rule}) is not applied without a claim.", **facts)
            )
    return sentences
