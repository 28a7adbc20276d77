"""Detects the variant of an untagged game, and whether its file counts the squares from 0.

The evidence is the record and the first games of its file, and nothing else.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from referee.games.plies import Guess, Objection, Replay
from referee.games.protocol import AnyRules
from referee.games.registry import rule_book, rules_for
from referee.judging.choice import choose_game, square_count
from referee.judging.replaying import replay_under, try_replay
from referee.judging.settings import Settings
from referee.model.errors import GarbledMove, Unreadable
from referee.model.kinds import Severity
from referee.model.messages import Citation, Message, one_of, or_list
from referee.notation.files.records import Record
from referee.notation.pdn.moves import FROM_ZERO, MOVE_WITH_ZERO, FromZero, is_partial
from referee.notation.transcript import Transcript
from referee.rules.book import RuleBook
from referee.rules.catalogue import game_ids, read_shipped_spec
from referee.rules.geometry import Naming

_MOST_SAMPLES = 8
# A rival variant is named in a warning only if it finds at most this many faults in the game.
_FEW_FAULTS = 2
_MISPLACED = ("no-piece", "wrong-turn", "illegal-move", "illegible-move")
# Some files score every variant with `1-0`, so only these results are evidence of the variant.
_TWO_POINT_RESULTS = ("2-0", "0-2", "1-1")


class Renumbering(NamedTuple):
    """How a file counts its squares from 0.

    A file may be joined from several sources. So this applies only to games that have tags, or lack
    them, as the first game with a square 0 does.
    """

    numbering: FromZero
    is_tagged: bool

    def apply_to(self, transcript: Transcript) -> Transcript:
        """Returns the game with its squares counted from 0, if this renumbering applies to it."""
        if not _may_be_renumbered(transcript) or bool(transcript.tags) != self.is_tagged:
            return transcript
        return transcript.counted_from_zero(self.numbering)


def detect_renumbering(
    texts: Sequence[str], variants: Callable[[], Sequence[RuleBook]]
) -> Renumbering | None:
    """Returns how the file counts its squares from 0, or None if it does not.

    That is the numbering under which most games with a square 0 replay past it, if at least half
    do. The file's first games break a tie. Between variants that are mirror images, the earlier
    wins.
    """
    zero_games = list(islice(_find_zero_games(texts), _MOST_SAMPLES))
    if not zero_games:
        return None
    first_games = [Transcript(Record(text)) for text in texts[:_MOST_SAMPLES]]
    first_games = [game for game in first_games if _may_be_renumbered(game)]

    def score(book: RuleBook, numbering: FromZero) -> tuple[int, int]:
        reached = [
            _measure_reach(zero_game.transcript, numbering, book) for zero_game in zero_games
        ]
        past = [
            at >= zero_game.zero for (_, at), zero_game in zip(reached, zero_games, strict=True)
        ]
        reached += [_measure_reach(game, numbering, book) for game in first_games if any(past)]
        return sum(past), sum(moves for moves, _ in reached)

    scores = {(book, way): score(book, way) for book in variants() for way in FROM_ZERO}
    best = max(scores, key=scores.__getitem__)
    if 2 * scores[best][0] < len(zero_games):
        return None
    return Renumbering(best[1], bool(zero_games[0].transcript.tags))


class _ZeroGame(NamedTuple):
    """A game that can be read only if 0 is a square. `zero` is the offset of a move with a 0."""

    transcript: Transcript
    zero: int


def _may_be_renumbered(transcript: Transcript) -> bool:
    return "FEN" not in transcript.tags and "Players" not in transcript.tags


def _find_zero_games(texts: Sequence[str]) -> Iterator[_ZeroGame]:
    for text in filter(MOVE_WITH_ZERO.search, texts):
        transcript = Transcript(Record(text))
        if not _may_be_renumbered(transcript):
            continue
        try:
            transcript.movetext()
        except GarbledMove as zero:
            try:
                transcript.counted_from_zero(FROM_ZERO[0]).movetext()
            except Unreadable:
                continue
            yield _ZeroGame(transcript, zero.offset)
        except Unreadable:
            continue


def _measure_reach(game: Transcript, numbering: FromZero, book: RuleBook) -> tuple[int, int]:
    """Returns how many moves replay, and the offset of the last.

    The game's own tags choose the rule book if they can, and otherwise it is `book`.
    """
    transcript = game.counted_from_zero(numbering)
    try:
        choice = choose_game(transcript.tags, Settings())
    except Unreadable:
        choice = None
    replay = try_replay(transcript, book if choice is None else choice.book, usual_only=True)
    if replay is None or replay.reached == 0:
        return 0, -1
    return replay.reached, transcript.movetext().main.written(replay.reached - 1).offset


class Fit(NamedTuple):
    """How well a game replays under a variant: whether to its end, and for how many plies."""

    is_whole: bool
    plies: int


class Detection(NamedTuple):
    """The detected book, and the replay under its default options (None if that cannot start).

    `candidates` are the variants that fit equally well. If another variant may change the verdict
    or the winner, that is among the replay's guesses.
    """

    book: RuleBook
    replay: Replay | None
    candidates: tuple[str, ...] = ()


class VariantRanking:
    """Replays some untagged games under every variant, or every one whose board has `squares`.

    `leaders` are the variants that fit them best. Those in `close` replay at most one whole game
    fewer.
    """

    def __init__(self, transcripts: Sequence[Transcript], squares: int | None) -> None:
        books = [book for book in _detectable_books() if squares in (None, _count_squares(book))]
        self.fits = {
            b: {t.record.index: _measure_fit(_try_usual_replay(t, b)) for t in transcripts}
            for b in books
        }
        self.scores = {
            book: (sum(f.is_whole for f in fits.values()), sum(f.plies for f in fits.values()))
            for book, fits in self.fits.items()
        }
        self.notations = {t.is_algebraic() for t in transcripts}
        self._is_two_point = any(map(_is_scored_in_two_points, transcripts))
        best = max(self.scores.values())
        self.leaders = [book for book in books if self.scores[book] == best]
        self.close = [book for book in books if self.scores[book][0] >= best[0] - 1]
        has_moves = any(t.movetext().main.moves for t in transcripts)
        if not has_moves and any(_has_pieces(t) for t in transcripts):
            # With no move to go by, a tie goes to the smallest board that has room for the pieces.
            self.leaders.sort(key=lambda book: len(_usual_naming(book).codes))

    def best_for(self, transcript: Transcript) -> RuleBook:
        """Returns the first leader whose notation and scoring fit this game and its file best."""
        if len(self.leaders) == 1:
            return self.leaders[0]
        return max(self.leaders, key=lambda book: self.habits_shown(book, transcript))

    def habits_shown(self, book: RuleBook, transcript: Transcript) -> tuple[bool, bool]:
        """Returns whether the game or its file has the book's notation, and two-point scores."""
        is_two_point = self._is_two_point or _is_scored_in_two_points(transcript)
        return (
            _usual_naming(book).algebraic in self.notations,
            is_two_point and _usual_rules(book).scoring.token(None) in _TWO_POINT_RESULTS,
        )

    def games_without(self, book: RuleBook, index: int) -> int:
        """Returns how many games replay to their end under the book, not counting `index`."""
        own = self.fits[book].get(index)
        return self.scores[book][0] - (own is not None and own.is_whole)


class FileStart:
    """The first games of a file. They are replayed only if an untagged game turns up."""

    def __init__(self, texts: tuple[str, ...] = ()) -> None:
        self._texts = texts
        self._rankings: dict[int | None, VariantRanking | None] = {}
        self._renumberings: dict[str | None, Renumbering | None] = {}

    def rank_variants(self, squares: int | None) -> VariantRanking | None:
        if squares not in self._rankings:
            self._rankings[squares] = _rank_variants(self._texts, squares)
        return self._rankings[squares]

    def renumbered(self, transcript: Transcript, settings: Settings) -> Transcript:
        """Returns the game, read with its squares as the file counts them."""
        if settings.game not in self._renumberings:
            self._renumberings[settings.game] = _detect_cached_renumbering(
                self._texts, settings.book()
            )
        found = self._renumberings[settings.game]
        return transcript if found is None else found.apply_to(transcript)


@lru_cache(maxsize=4)
def _detect_cached_renumbering(
    texts: tuple[str, ...], named: RuleBook | None
) -> Renumbering | None:
    return detect_renumbering(texts, lambda: _detectable_books() if named is None else [named])


@lru_cache(maxsize=4)
def _rank_variants(texts: tuple[str, ...], squares: int | None) -> VariantRanking | None:
    file_start, untagged = FileStart(texts), []
    for index, text in enumerate(texts, 1):
        try:
            transcript = file_start.renumbered(Transcript(Record(text, index)), Settings())
            if square_count(transcript.tags) != squares or _earlier_guess(transcript):
                continue
            transcript.start_position()
            is_untagged = choose_game(transcript.tags, Settings()) is None
            if is_untagged and transcript.is_algebraic() is not None:
                untagged.append(transcript)
        except Unreadable:
            continue  # Its own verdict will say why; it is no evidence.
    return VariantRanking(untagged, squares) if untagged else None


def detect_variant(transcript: Transcript, file_start: FileStart) -> Detection:
    """Returns the variant that fits the file best, unless this game plainly belongs to another.

    Raises `Unreadable` if the moves or the FEN cannot be read.
    """
    transcript.movetext()
    transcript.start_position()
    guessed = _earlier_guess(transcript)
    if guessed is not None:
        message = Message(
            "the game is judged as {game}, which was only a guess when it was exported. "
            "Say which game it is, or give it a GameType tag",
            game=Citation(guessed.id),
        )
        warning = Objection(Severity.WARNING, "variant-uncertain", message, tag="DetectedVariant")
        return Detection(
            guessed, _with_guess(_try_usual_replay(transcript, guessed), Guess(warning, None))
        )
    squares = square_count(transcript.tags)
    ranking = file_start.rank_variants(squares) or VariantRanking([transcript], squares)
    best = ranking.best_for(transcript)
    replay = _try_usual_replay(transcript, best)
    if replay is not None and replay.fault is None and len(ranking.close) == 1:
        return Detection(best, replay)

    doubts = []
    if replay is None or replay.fault is not None:
        alone = VariantRanking([transcript], squares)
        own = _try_usual_replay(transcript, alone.best_for(transcript))
        if own is not None and _plainly_belongs(transcript, own, replay, ranking):
            if (
                replay is not None
                and transcript.start_position() is not None
                and own.plies <= _FEW_FAULTS
            ):
                doubts.append(best.id)
            ranking, best, replay = alone, own.rules.book, own

    index, habits = transcript.record.index, ranking.habits_shown(best, transcript)
    candidates, equals = [], []
    for rival in ranking.close:
        if rival is best or ranking.games_without(rival, index) < ranking.games_without(
            best, index
        ):
            continue
        other = _try_usual_replay(transcript, rival)
        if _measure_fit(other) == _measure_fit(replay):
            if ranking.scores[rival] == ranking.scores[best]:
                candidates.append(rival.id)
            if other is not None and ranking.habits_shown(rival, transcript) >= habits:
                equals.append(other)
        elif (
            replay is not None
            and other is not None
            and _ruling_depends_on_variant(transcript, replay, other)
        ):
            doubts.append(rival.id)
    if doubts:
        message = Message(
            "the game has no tag and is judged as {game}; as {others} the ruling would differ. "
            "Say which game it is, or give it a GameType tag",
            game=Citation(best.id),
            others=or_list(map(Citation, doubts)),
        )
        doubt = Objection(Severity.WARNING, "variant-uncertain", message)
        replay = _with_guess(replay, Guess(doubt, None))
    elif equals and replay is not None and replay.fault is None:
        replay = _with_guess(replay, _guess_among(best, equals))
    return Detection(best, replay, tuple(candidates))


def _with_guess(replay: Replay | None, guess: Guess) -> Replay | None:
    return None if replay is None else replay._replace(guesses=(*replay.guesses, guess))


def _earlier_guess(transcript: Transcript) -> RuleBook | None:
    """Returns the first variant of the DetectedVariant tag, which `export` writes.

    It stands for the evidence of the file that the game came from.
    """
    name = transcript.tags.get("DetectedVariant", "").partition(" ")[0]
    return next((book for book in _detectable_books() if book.id == name), None) if name else None


def _guess_among(chosen: RuleBook, equals: Sequence[Replay]) -> Guess:
    """Returns the guess that the game is of the `chosen` variant, where others fit as well."""
    books = [replay.rules.book for replay in equals]
    scored_otherwise = [book for book in books if book.opener != chosen.opener]
    message = Message(
        "the game has no tag and is judged as {game}; as {others} the other player may have won. "
        "Say which game it is, or give it a GameType tag",
        game=Citation(chosen.id),
        others=one_of([Citation(book.id) for book in scored_otherwise or books], 3),
    )
    return Guess(Objection(Severity.WARNING, "variant-uncertain", message), lambda: equals)


def _plainly_belongs(
    transcript: Transcript, own: Replay, under_file: Replay | None, ranking: VariantRanking
) -> bool:
    """Returns whether the game has another board, notation or opener than its file's variant.

    `own` is its replay under the variant that fits it best, and `under_file` that under the file's.
    """
    if under_file is None:
        return _is_off_board(transcript, ranking.best_for(transcript))
    if _measure_fit(own) <= _measure_fit(under_file):
        return False
    if transcript.is_algebraic() not in ranking.notations:
        return True
    own_naming, file_naming = own.rules.naming, under_file.rules.naming
    fault = under_file.fault
    if fault is None or fault.rule not in _MISPLACED:
        return False
    squares = () if fault.ply is None else fault.ply.move.squares
    if file_naming is not None and any(
        file_naming.cells[c] < 0 and not is_partial(c) for c in squares
    ):
        return own.fault is None
    differs = own_naming is not file_naming or own.start != under_file.start
    # One slip in a first move must not send a game to a variant where it gets a ply further.
    return differs and under_file.plies <= 2 and (own.fault is None or own.plies > 6)


def _is_off_board(transcript: Transcript, book: RuleBook) -> bool:
    cells, fen = _usual_naming(book).cells, transcript.start_position()
    return fen is not None and any(cells[piece.code] < 0 for piece in fen.pieces)


def _ruling_depends_on_variant(transcript: Transcript, chosen: Replay, other: Replay) -> bool:
    """Returns whether the `other` replay is a plausible rival to the `chosen` one."""
    if other.fault is None:
        return chosen.fault is not None
    game, rival = chosen.rules, other.rules
    if chosen.fault is not None and other.fault.rule.startswith("capture-"):
        # A variant may outlast a real foul by a ply or two, by chance.
        return 0 < chosen.plies - other.plies <= _FEW_FAULTS
    if game.naming is not rival.naming or chosen.start != other.start:
        return False
    if chosen.fault is not None and rival.book.order > game.book.order:
        return False
    faults = 0
    for ply in replay_under(transcript, game.book, history=True).history:
        faults += not rival.successors(rival.start(game.placement(ply.before)), ply.move)
        if faults > _FEW_FAULTS:
            return False
    return True


@cache
def _detectable_books() -> tuple[RuleBook, ...]:
    return tuple(rule_book(g) for g in game_ids() if read_shipped_spec(g).table.get("detected"))


@cache
def _usual_rules(book: RuleBook) -> AnyRules:
    return rules_for(book, {})


def _usual_naming(book: RuleBook) -> Naming:
    naming = _usual_rules(book).naming
    assert naming is not None, "only games on a grid are detected"
    return naming


def _count_squares(book: RuleBook) -> int:
    grid = _usual_naming(book).grid
    return grid.files * grid.ranks


def _is_scored_in_two_points(transcript: Transcript) -> bool:
    return transcript.recorded_result() in _TWO_POINT_RESULTS


def _has_pieces(transcript: Transcript) -> bool:
    fen = transcript.start_position()
    return fen is not None and bool(fen.pieces)


def _try_usual_replay(transcript: Transcript, book: RuleBook) -> Replay | None:
    return try_replay(transcript, book, usual_only=True)


def _measure_fit(replay: Replay | None) -> Fit:
    # A start that is off the board fits worse than a game that fails at its first move.
    return Fit(False, -1) if replay is None else Fit(replay.fault is None, replay.plies)
