"""Files that are packed with gzip, bzip2 or xz."""

import bz2
import gzip
import lzma
import zipfile

import pytest
from helpers import ILLEGAL, LEGAL, fault, verdicts, write

import referee
from referee.model import limits

PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}
pytestmark = pytest.mark.parametrize(("suffix", "pack"), PACKERS.items())


def test_in_a_folder_in_a_zip_and_in_memory(suffix, pack):
    packed = pack((LEGAL + ILLEGAL).encode())
    write(f"in/a.pdn.{suffix}", packed)
    with zipfile.ZipFile("in/b.zip", "w") as archive:
        archive.writestr(f"c.{suffix}", packed)
    assert [verdict.status for verdict in referee.check("in")] == ["legal", "illegal"] * 2
    assert [verdict.status for verdict in verdicts(packed)] == ["legal", "illegal"]


def test_streams_that_follow_each_other_are_all_read(suffix, pack):
    packed = pack(LEGAL.encode()) + pack(b"") + pack(ILLEGAL.encode()) + b"\0" * 4
    assert [verdict.status for verdict in verdicts(packed)] == ["legal", "illegal"]


@pytest.mark.parametrize("damage", [lambda data: data[:20], lambda data: b"??" + data[2:]])
def test_a_damaged_later_stream_is_reported(suffix, pack, damage):
    first, *_, last = verdicts(pack(LEGAL.encode() * 2) + damage(pack(ILLEGAL.encode())))
    assert first.status == "legal" and "breaks off" in fault(last).message


def test_unpacking_is_limited(suffix, pack, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    *_, last = verdicts(pack(LEGAL.encode() + b" " * 300_000))
    assert fault(last).rule == "limit"
