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
    layout = layout_in(tags, book.goal) if book.squares is None else book.squares.layout(book.goal)
    return Race(book, tags, layout).setups(transcript)
