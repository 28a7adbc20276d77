"""How a ruling and a certificate name a user's own rule book, which may have a built-in's name."""

from referee.model.messages import Message, Words
from referee.model.ruling import OwnBook
from referee.rules.book import RuleBook


def own_book(book: RuleBook | None) -> OwnBook | None:
    """The book's `file`, without its folder, and its `fingerprint`. None for a built-in book."""
    if book is None or book.spec.is_shipped:
        return None
    # The id of a user's book is the name of its file, and the log keeps it.
    return {"file": f"{book.id}.toml", "fingerprint": book.fingerprint}


def own_book_words(book: RuleBook) -> Words | None:
    named = own_book(book)
    if named is None:
        return None
    return Message(
        "This rule book is not one of referee's: it is the file {file}, with the fingerprint "
        "{fingerprint}.",
        **named,
    )
