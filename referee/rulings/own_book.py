"""Names a user's own rule book in a ruling or a certificate, since its id may be a built-in's."""

from referee.model.messages import Message, Words
from referee.model.ruling import OwnBook
from referee.rules.book import RuleBook


def identify_own_book(book: RuleBook | None) -> OwnBook | None:
    """Returns the book's `file`, without its folder, and `fingerprint`, or None if built in."""
    if book is None or book.spec.is_shipped:
        return None
    # The id of a user's book is the name of its file, and the log keeps it.
    return {"file": f"{book.id}.toml", "fingerprint": book.fingerprint}


def describe_own_book(book: RuleBook) -> Words | None:
    """Returns the sentence that names a user's own rule book, or None for a built-in one."""
    named = identify_own_book(book)
    if named is None:
        return None
    return Message(
        "This rule book is not one of referee's: it is the file {file}, with the fingerprint "
        "{fingerprint}.",
        **named,
    )
