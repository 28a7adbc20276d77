"""Sets up a race, on the layout of its rule book, that of its tags, or none."""

from referee.games.race.book import Book
from referee.games.race.layout import layout_in
from referee.games.race.lost_layout import RaceWithoutLayout
from referee.games.race.rules import Race
from referee.games.sequence import Setup
from referee.notation.transcript import Transcript


def setups(book: Book, transcript: Transcript) -> list[Setup]:
    tags = transcript.tags
    if book.is_layout_lost(tags):
        return RaceWithoutLayout(book, tags).setups(transcript)
    return Race(book, tags, book.layout or layout_in(tags, book.goal)).setups(transcript)
