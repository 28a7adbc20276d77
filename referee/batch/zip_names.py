"""The names in a zip archive, which old packers wrote in the code page of their machine."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from zipfile import ZipInfo

_IS_UTF_8 = 0x800
_UNICODE_PATH = b"up"
_CYRILLIC = re.compile("[А-яЁё]")
# An accent stands among plain letters. A Cyrillic letter stands among its like.
_ACCENT = re.compile(rb"[A-Za-z][\x80-\xff]|[\x80-\xff][A-Za-z]")
_RUN = re.compile(rb"[\x80-\xff](?=[\x80-\xff])")


def member_names(members: list[ZipInfo]) -> Iterator[tuple[ZipInfo, str]]:
    """Each member with its name. A name that comes again is numbered, so that it hides nothing."""
    stated = [_stated_name(member) for member in members]
    unknown = (_raw(m) for m, name in zip(members, stated, strict=True) if name is None)
    code_page = _code_page(b"/".join(unknown))
    seen: Counter[str] = Counter()
    for member, name in zip(members, stated, strict=True):
        name = name or _raw(member).decode(code_page, "replace")
        seen[name] += 1
        stem, dot, suffix = name.rpartition(".") if "." in name else (name, "", "")
        yield member, name if seen[name] == 1 else f"{stem} ({seen[name]}){dot}{suffix}"


def _raw(member: ZipInfo) -> bytes:
    return member.orig_filename.encode("cp437")


def _stated_name(member: ZipInfo) -> str | None:
    """The name, if it is in UTF-8 or Info-ZIP's extra field repeats it so."""
    if member.flag_bits & _IS_UTF_8:
        return member.filename
    raw, extra = _raw(member), member.extra
    checked = b"\x01" + zlib.crc32(raw).to_bytes(4, "little")
    while len(extra) >= 4:
        end = 4 + int.from_bytes(extra[2:4], "little")
        if extra.startswith(_UNICODE_PATH) and extra[4:end].startswith(checked):
            raw = extra[4 + len(checked) : end]
        extra = extra[end:]
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        return None


def _code_page(names: bytes) -> str:
    if len(_RUN.findall(names)) <= len(_ACCENT.findall(names)):
        return "cp437"
    return max(
        ("cp866", "cp1251"), key=lambda page: len(_CYRILLIC.findall(names.decode(page, "replace")))
    )
