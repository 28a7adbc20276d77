"""A file has one encoding, and what does not fit it is never garbled in silence."""

import gzip
import lzma
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import LEGAL, one, verdicts

from referee.notation.files.decoding import decode_file

# More than a block of the decoder, in few games.
FILLER = f'[Event "{"x" * 100}"]\n{{{"word " * 60_000}}}\n{LEGAL}'.encode() * 4


def game(white, black="?"):
    return f'[White "{white}"]\n[Black "{black}"]\n{LEGAL}'


def warnings(verdict):
    return [(f.line, f.column) for f in verdict.findings if "--encoding" in f.message]


@pytest.mark.parametrize(
    ("white", "black", "encoding"),
    [
        ("Paweł Dąbrowski", "Żaneta Święch", "cp1250"),
        ("Václav Křišta", "Petra Dušková", "cp1250"),
        ("Artūras Bužinskas", "Šarūnas Žemaitis", "cp1257"),
        ("Георгий Александров", "Иван Петров", "koi8-r"),
        ("François Lefèvre", "João Gonçalves", "cp1252"),
        ("Иван Петров", "Zoé", "utf-16-le"),
        ("Иван Петров", "Zoé", "utf-32-be"),
    ],
)
def test_names_are_read_in_their_encoding(white, black, encoding):
    verdict = one(game(white, black).encode(encoding))
    assert (verdict.tags["White"], verdict.tags["Black"], warnings(verdict)) == (white, black, [])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_late_name_decides_the_encoding(encoding):
    assert verdicts(FILLER + game("Zoé").encode(encoding))[-1].tags["White"] == "Zoé"


def test_an_early_dash_does_not_decide_for_later_names():
    data = game("A – B").encode("cp1251") + FILLER + game("Иван Петров").encode("cp1251")
    assert verdicts(gzip.compress(data))[-1].tags["White"] == "Иван Петров"


@pytest.mark.parametrize("between", [b"", FILLER], ids=["near", "far"])
def test_a_file_of_two_encodings_garbles_no_name_in_silence(between):
    first, *_, last = verdicts(game("Zoé").encode() + between + game("Peña").encode("cp1252"))
    for verdict, name in ((first, "Zoé"), (last, "Peña")):
        assert verdict.status == "legal"
        assert warnings(verdict) == ([] if verdict.tags["White"] == name else [(verdict.line, 11)])


def test_bytes_that_do_not_decode_get_a_warning():
    verdict = one(game("Peña").encode("cp1252"), encoding="utf-8")
    assert (verdict.tags["White"], warnings(verdict)) == ("Pe\ufffda", [(1, 11)])


@pytest.mark.parametrize(("name", "encoding"), [("Ann", "ascii"), ("Иван Петров", "cp1251")])
def test_zeros_that_pad_a_file_do_not_change_its_encoding(name, encoding):
    assert verdicts(game(name).encode(encoding) + bytes(500))[0].tags["White"] == name


def test_a_binary_file_is_named():
    assert "binary file" in one(bytes(range(256)) * 8).findings[0].message


def test_utf8_in_a_file_of_a_code_page_gets_a_warning():
    data = game("Иван Петров", "Георгий Александров").encode("cp1251") * 3 + game("Zoé").encode()
    assert [len(warnings(verdict)) for verdict in verdicts(data)] == [0, 0, 0, 1]


def test_a_table_is_decoded_as_a_transcript_is():
    table = "name;moves\nИван Петров;Москва\n"
    assert decode_file(table.encode("cp1251")) == (table, "cp1251")


def run_without(modules, *arguments):
    block = f"import sys; sys.modules.update(dict.fromkeys({modules}))"
    program = f"{block}; from referee.commands import main; main()"
    command = [sys.executable, "-c", program, "check", "--no-log", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_only_xz_needs_lzma_and_ascii_needs_no_chardet():
    Path("a.pdn").write_bytes(game("Ann").encode())
    Path("b.pdn.xz").write_bytes(lzma.compress(LEGAL.encode()))
    shown = run_without(["lzma", "chardet"], "a.pdn", "b.pdn.xz").stdout
    assert "(Ann - ?): legal" in shown
    assert "unpack it first" in shown
