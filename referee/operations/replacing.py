"""Decides what an upload replaces in the log. A game leaves it only if the user says so."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from referee.judging.identity import (
    Conflict,
    Facts,
    are_versions,
    conflicts_between,
    identity_of,
)
from referee.judging.judgement import Judgement
from referee.log.queries import Queries
from referee.log.uploads import latest_records, latest_uploads, newest_in_file
from referee.model.errors import StalePage
from referee.model.messages import Message
from referee.notation.files.origin import STDIN
from referee.notation.transcript import Transcript

# Of many records with the same tags, so many are tried. To miss one only costs a question.
_MOST_TRIED = 10


class Placing(NamedTuple):
    """Where an upload belongs: it is the file `name`, or a text `made_from` logged verdicts.

    `is_same_game` is true for a repair or a merge of those verdicts' game. `replace` is the user's
    answer to `WouldVanish`: the ids of the earlier uploads to replace. If it is empty, all are
    kept.
    """

    name: str = STDIN
    made_from: Sequence[str] = ()
    is_same_game: bool = False
    replace: Sequence[int] | None = None


class EarlierUpload(NamedTuple):
    """An earlier file, or some earlier records, that an upload may replace.

    `id` is the file's run, or the last of the records. `records` are the verdicts that would be
    replaced, and `vanishing` are those whose games the upload lacks. For a file, `changed` are its
    verdicts whose texts the upload lacks, and `records` are their latest versions. `is_related` is
    true if the file has a game in common with the upload.
    """

    id: int
    records: list[int]
    vanishing: list[int]
    changed: Sequence[int] = ()
    is_related: bool = True


class WouldVanish(Exception):
    """An upload was not logged, because the user must first say what it is to replace.

    `start` is what the references to their log begin with.
    """

    def __init__(self, earlier: Sequence[EarlierUpload], start: str) -> None:
        super().__init__(earlier, start)
        self.earlier, self.start = earlier, start


def choose_replaced(
    queries: Queries, start: str, judgements: Sequence[Judgement], placing: Placing
) -> list[EarlierUpload]:
    """Returns what the upload is to replace. Raises `WouldVanish` if the user must decide."""
    if placing.replace is not None and not placing.replace:
        return []
    if placing.name == STDIN:
        found = _find_original_records(queries, start, judgements, placing)
    else:
        found = _find_files_of_name(queries, judgements, placing.name)
    doubtful = [each for each in found if each.vanishing]
    chosen = [each for each in doubtful if each.id in (placing.replace or ())]
    if doubtful and not chosen:
        raise WouldVanish(doubtful, start)
    return [each for each in found if not each.vanishing] + chosen


def _find_files_of_name(
    queries: Queries, judgements: Sequence[Judgement], name: str
) -> list[EarlierUpload]:
    """Finds the uploads of this name that may be the same file.

    A browser gives only a file's name, and many events have a `round1.pdn`. So they are those that
    share a game with this one or, if there are none, an event or a pairing.
    """
    texts = {judgement.record.text for judgement in judgements}
    marks = _marks_of(judgement.transcript for judgement in judgements)
    found = []
    for run in latest_uploads(queries.log, name):
        games = dict(queries.submissions_by_id(queries.verdict_ids(run)))
        if marks.isdisjoint(_marks_of(Transcript(game.record) for game in games.values())):
            continue
        changed = [number for number, game in games.items() if game.record.text not in texts]
        latest = latest_records(queries.log, changed)
        known = {game.record.text for game in games.values()}
        new = [judgement for judgement in judgements if judgement.record.text not in known]
        # A file of one game with other moves may be the other player's score sheet.
        lacking = _find_missing_games(queries, latest, new, takes_versions=len(games) > 1)
        edits = queries.submissions_by_id([number for number in latest if number not in games])
        lacking += (number for number, game in edits if game.record.text not in texts)
        vanishing = sorted(set(lacking))
        found.append(EarlierUpload(run, latest, vanishing, changed, len(vanishing) < len(games)))
    return [each for each in found if each.is_related] or found


def _find_original_records(
    queries: Queries, start: str, judgements: Sequence[Judgement], placing: Placing
) -> list[EarlierUpload]:
    """Finds the records that a text was made from, as they are now."""
    numbers = (each.removeprefix(start) for each in placing.made_from if each.startswith(start))
    given = sorted({int(number) for number in numbers if number.isdecimal()})
    latest = latest_records(queries.log, given)
    if not latest:
        return []
    if not all(newest_in_file(queries.log, number) for number in latest):
        raise StalePage(replaced_words())
    games = dict(queries.submissions_by_id(latest))
    if placing.is_same_game:
        own = _facts_of(judgements[0].transcript)
        facts = {number: _facts_of(Transcript(game.record)) for number, game in games.items()}
        lacking = [number for number in latest if own.is_other_occasion(facts[number])]
    else:
        lacking = _find_missing_games(queries, latest, judgements, takes_versions=True)
    # Someone has changed the record meanwhile, and their text must not go unseen.
    texts = {judgement.record.text for judgement in judgements}
    lacking += (n for n in latest if n not in given and games[n].record.text not in texts)
    return [EarlierUpload(latest[-1], latest, latest if lacking else [])]


def replaced_words() -> Message:
    return Message("Nothing was done, because this record has been replaced.")


def _find_missing_games(
    queries: Queries, ids: Sequence[int], judgements: Sequence[Judgement], takes_versions: bool
) -> list[int]:
    """Returns the ids of those verdicts whose games are not among the judgements."""
    games = dict(queries.submissions_by_id(ids))
    texts = {judgement.record.text for judgement in judgements}
    by_pairing = defaultdict(list)
    for judgement in judgements:
        by_pairing[_pairing_of(judgement.transcript)].append(judgement)
    lacking = []
    for number, game in games.items():
        if game.record.text in texts:
            continue
        alike = by_pairing[_pairing_of(Transcript(game.record))]
        was = game.replayed(in_full=False) if alike else None
        tried = enumerate(alike[:_MOST_TRIED])
        place = next((n for n, now in tried if was and _is_kept(was, now, takes_versions)), None)
        if place is None:
            lacking.append(number)
        else:
            del alike[place]
    return lacking


def _is_kept(was: Judgement, now: Judgement, takes_versions: bool) -> bool:
    """Returns whether `now` is the same game as `was`, with none of its moves lost.

    With `takes_versions`, a few of the moves may have been corrected.
    """
    old, new = identity_of(was), identity_of(now)
    if old is None or new is None:
        return False
    if conflicts_between(old, new) in ([], [Conflict.RESULT]):
        return new.plies >= old.plies
    return takes_versions and are_versions(old, new) and new.plies >= old.plies


def _facts_of(transcript: Transcript) -> Facts:
    tags = transcript.tags
    return Facts.of(tags, tags.get("White"), tags.get("Black"), None)


def _pairing_of(transcript: Transcript) -> tuple[str, str, str, str]:
    facts = _facts_of(transcript)
    return facts.event, facts.white, facts.black, facts.round


def _marks_of(transcripts: Iterable[Transcript]) -> set[object]:
    """Returns the games' events and pairings. Two files that share one may be the same file."""
    pairings = set(map(_pairing_of, transcripts))
    return {each[0] for each in pairings} | {each[1:] for each in pairings if each[1]}
