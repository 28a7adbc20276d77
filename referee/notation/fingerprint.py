"""What identifies a game's text in the log, on a ruling and in a certificate."""

from hashlib import sha256


def transcript_hash(text: str) -> bytes:
    return sha256(text.encode()).digest()
