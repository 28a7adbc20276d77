import ast
import importlib.util
import json
import re
import subprocess
import sys
from collections import defaultdict

import pytest
from babel.messages import Catalog
from calling import call
from helpers import ILLEGAL, ROOT, TRANSCRIPTS, archive, lines_of, query, tagged, write

from referee.model.language import in_language, preferred_language
from referee.model.messages import ply_count, shown
from referee.model.numbering import Numbering

OTHERS = ("fr", "nl", "ru")
CAPTURE = {"fr": "prendre|prise", "nl": "slaan|slag", "ru": "бить|взяти"}


@pytest.fixture(scope="module")
def tool():
    spec = importlib.util.spec_from_file_location("catalogues", ROOT / "tools/catalogues.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="module")
def template(tool):
    return tool.extracted()


def test_nothing_lacks_a_translation_and_no_placeholder_differs(tool, template):
    assert len(template) > 1000
    for language in OTHERS:
        assert list(tool.problems(tool.read(language), template)) == [], "run tools/catalogues.py"


def test_no_language_has_the_words_of_another(tool):
    catalogues = [tool.read(language) for language in OTHERS]
    shared = set()
    for message in filter(lambda message: message.id, catalogues[0]):
        texts = [str(each.get(message.id, message.context).string) for each in catalogues]
        words = [re.sub(r"\{.*?\}|\W", "", text) for text in (str(message.id), *texts)]
        if any(words.count(said) > 1 for said in words if said != words[0]):
            shared.add(message.id)
    # "Ronde" is both French and Dutch, and both shorten game points to "PP".
    assert shared == {"Round", "round {round}", "{game}, round {round}", "GP"}


def is_label(message):
    """Is it a button, a field or a heading? Those have a capital, and are no sentence."""
    is_cited = all(file.endswith(".toml") for file, _ in message.locations)
    return not (is_cited or message.pluralizable) and re.fullmatch(r"[A-Z].*[^.]", message.id)


@pytest.mark.parametrize("language", OTHERS)
def test_no_two_labels_share_a_translation(tool, template, language):
    catalogue, meanings = tool.read(language), defaultdict(set)
    for label in filter(is_label, template):
        # "The log" and "Log" are one thing, and Russian has no article to tell them apart.
        meanings[catalogue[label.id].string.casefold()].add(label.id.lower().removeprefix("the "))
    assert len(meanings) > 150
    assert {said: labels for said, labels in meanings.items() if len(labels) > 1} == {}


def test_russian_never_declines_a_place(tool):
    # A place comes as «ход 14 (белые)», so it cannot follow these, nor the same noun again.
    governing = r"\b(после|перед|до|с|со|о|при|позднее|ход[а-я]*) \{place\}"
    texts = [m.string for m in tool.read("ru") if "{place}" in m.id]
    assert len(texts) > 15
    assert [text for text in texts if re.search(governing, text, re.IGNORECASE)] == []


@pytest.mark.parametrize(
    ("language", "place", "moment"),
    [
        ("fr", "coup 14 (Blancs)", "après le coup 14 (Blancs)"),
        ("nl", "zet 14 van wit", "na zet 14 van wit"),
        ("ru", "ход 14 (белые)", "после хода 14 (белые)"),
    ],
)
def test_a_moves_number_comes_with_its_noun(language, place, moment):
    numbering = Numbering(columns=("white", "black"))
    with in_language(language):
        assert (shown(numbering.place(27)), shown(numbering.after(27))) == (place, moment)


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("fr", "ce coup prend 1 pièce, alors qu’il fallait en prendre 2"),
        ("nl", "deze zet slaat 1 stuk, terwijl er 2 geslagen moesten worden"),
        ("ru", "этим ходом с доски снимается 1 шашка, а нужно было побить 2"),
    ],
)
def test_too_small_a_capture_is_told_in_a_whole_sentence(language, sentence):
    game = TRANSCRIPTS / "international-disputed.pdn"
    assert sentence in call("check", game, "--lang", language, "--no-log", "--prove", "none").stdout


def test_french_makes_a_sentence_of_what_an_option_decides(tool):
    texts = [m.string for m in tool.read("fr") if str(m.id).startswith("Whether ")]
    assert {text.split()[0] for text in texts} == {"Détermine"}


def test_the_check_finds_each_kind_of_problem(tool):
    template, catalogue = Catalog(), Catalog(locale="ru")
    for message in ("new", "on {square}", ("{count} ply", "{count} plies")):
        template.add(message, locations=[("a.py", None)])
    catalogue.add("on {square}", "на {поле}")
    catalogue.add(("{count} ply", "{count} plies"), ("{count} а", "{count} б", ""))
    catalogue.add("old", "старое")
    kinds = [problem.partition(":")[0] for problem in tool.problems(catalogue, template)]
    assert kinds == [
        "not translated",
        "the placeholders differ",
        "not translated",
        "no longer used",
    ]


def test_every_template_is_extracted_and_has_its_arguments(tool, template):
    wrong = []
    for path in (ROOT / "referee").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            is_message = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Message"
            names = {keyword.arg for keyword in node.keywords} if is_message else {None}
            if None not in names and (
                not isinstance(node.args[0], ast.Constant)
                or node.args[0].value not in template
                or {field[0] for field in tool.placeholders(node.args[0].value)} != names
            ):
                wrong.append(f"{path.name}:{node.lineno}")
    for path in (ROOT / "referee").rglob("*.js"):
        literals = re.findall(r'\b(?:t|plural)\(\s*("(?:[^"\\]|\\.)*")', path.read_text("utf-8"))
        wrong += [text for text in map(json.loads, literals) if text not in template]
    assert wrong == []


@pytest.mark.parametrize("language", OTHERS)
def test_words_change_and_nothing_else_does(language):
    game = write("g.pdn", ILLEGAL)
    (english,) = lines_of(call("check", game, "--format", "jsonl", "--db", "en.db"))
    (other,) = lines_of(
        call("check", game, "--format", "jsonl", "--db", "l.db", "--lang", language)
    )
    assert re.search(CAPTURE[language], other["findings"][0].pop("message"))
    english["findings"][0].pop("message")
    assert other == english
    assert query("l.db", "SELECT * FROM findings") == query("en.db", "SELECT * FROM findings")


@pytest.mark.parametrize("language", OTHERS)
def test_a_logged_ruling_is_printed_in_any_language(language):
    asked = ("adjudicate", write("g.pdn", ILLEGAL), "--db", "l.db")
    translated, english = call(*asked, "--lang", language).stdout, call(*asked).stdout
    ((ruling,),) = query("l.db", "SELECT ruling FROM rulings")
    assert "The opponent chooses" in json.loads(ruling)["remedy"]["statement"]
    assert call("log", "rulings", 1, "--db", "l.db").stdout == english
    assert call("--lang", language, "log", "rulings", 1, "--db", "l.db").stdout == translated
    assert not re.search(r"\b(the|and|White|Ruling)\b", translated)


@pytest.mark.parametrize("path", sorted(TRANSCRIPTS.glob("*-disputed.*")), ids=lambda p: p.stem)
def test_a_french_ruling_on_every_game_has_no_english(path):
    text = call("adjudicate", path, "--lang", "fr", "--no-log", "--prove", "none").stdout
    own = "\n".join(line for line in text.splitlines()[1:] if not re.match(r"\s*\d+ \|", line))
    assert "Décision" in own
    assert re.findall(r"(?<![-\w])(?:the|is|and|must|Result)(?![-\w])", own) == []


def test_the_variable_sets_the_default_and_the_flag_beats_it(monkeypatch):
    monkeypatch.setenv("REFEREE_LANG", "fr_FR.UTF-8")
    assert "Règles" in call("rules", "goose").stdout
    assert "Rules" in call("rules", "goose", "--lang", "en").stdout
    monkeypatch.setenv("REFEREE_LANG", "tlh")
    assert call("rules").returncode == 2


def test_workers_speak_the_language_too():
    games = archive("g.pdn", 1100, illegal_at=[1090])
    done = call("check", games, "-j", 2, "--no-log", "--lang", "ru", "--prove", "none")
    assert re.search(CAPTURE["ru"], done.stdout)


def test_russian_has_three_plural_forms():
    with in_language("ru"):
        one, few, many, twenty_one = (shown(ply_count(n)).split()[-1] for n in (1, 3, 5, 21))
    assert (len({one, few, many}), twenty_one) == (3, one)


def test_a_users_text_is_never_translated_or_taken_for_a_template():
    text = tagged("32-28 0-2", GameType=20, Black="House ruling", Event="{count} legal")
    ruling = call("adjudicate", write("g.pdn", text), "--lang", "fr", "--no-log").stdout
    assert ("House ruling (" in ruling, "{count} legal" in ruling) == (True, True)


def test_the_browsers_first_known_language_is_taken():
    assert preferred_language("de-DE,nl-BE;q=0.8,en;q=0.5") == "nl"
    assert preferred_language("de") == preferred_language("") == "en"


def test_english_loads_no_catalogue():
    code = "import sys, referee.commands as c\n"
    code += "try: c.main()\nexcept SystemExit: print('babel' in sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code, "rules", "goose"], capture_output=True, text=True
    )
    assert done.stdout.endswith("False\n")
