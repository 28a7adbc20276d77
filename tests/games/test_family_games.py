"""The booklet's games as a family writes them down: in French, by turns, and in mid-quarrel."""

import re

import pytest
from calling import call
from helpers import ROOT, fault, judged, one, rules, tagged, write

from referee import Game, IllegalMove, RefereeError, UnreadableMove
from referee.games.registry import rule_book
from referee.model.french import french_name, translate_options
from referee.notation.movelist import MoveList
from referee.notation.roster import Roster
from referee.rules.catalogue import find_game, game_ids


def family(game, lines, **tags):
    return tagged(lines, Jeu=game, Joueurs="Zoé et Papa", **tags)


@pytest.mark.parametrize("prove", ["violations", "all"])
def test_the_first_line_shows_who_won_the_opening_throw(prove):
    verdict = one(family("oie", "Papa 3\nZoé 4\nPapa 2\nPapa 1"), prove=prove)
    assert rules(verdict) == ["set-up", "wrong-turn"]
    assert (fault(verdict).ply, fault(verdict).proof.result) == (4, "confirmed")


@pytest.mark.parametrize(
    ("game", "tags"),
    [("oie", {"Ouverture": "Zoé 5 et Papa 2"}), ("oie", {"Position": "Zoé 1"}), ("dada", {})],
)
def test_the_opener_is_not_free_where_the_tags_or_the_rules_name_one(game, tags):
    line = "Papa 1" if game == "oie" else "Papa 1+2 passe"
    assert rules(one(family(game, line, **tags))) == ["wrong-turn"]


def test_a_game_in_play_lets_anyone_open_goose():
    game = Game("goose", players=["ann", "bob"])
    assert game.turn == "ann"
    game.push("bob 1")
    assert game.turn == "ann"
    assert "Position" not in game.transcript()


def test_a_reason_names_the_square_that_throws_again():
    verdict = one(family("oie", "Zoé 4\nPapa 1", Position="Zoé 41, Papa 20"))
    assert "Zoé throws again on 45" in fault(verdict).message


@pytest.mark.parametrize(
    ("lines", "winner", "ladders"),
    [
        ("Zoé 5 -> 99", None, "96-99"),
        ("Zoé 2 -> 99", "Zoé", None),
        ("Zoé 1 -> 98\nPapa 2 -> 70\nZoé 1 -> 99", "Zoé", "52-70"),
        ("Zoé 1 -> 40\nPapa 2 -> 99", None, "98-40 and 52-99"),
    ],
)
def test_ladders_that_nobody_saw_are_named_and_win_nothing(lines, winner, ladders):
    verdict = one(family("échelles", lines, Position="Zoé 97, Papa 50"))
    assert verdict.status == "legal"
    assert (verdict.outcome and verdict.outcome.winner, verdict.result) == (winner, winner)
    warnings = [f.message for f in verdict.findings if f.rule == "assumed-ladder"]
    assert [ladders in message for message in warnings] == ([True] if ladders else [])


@pytest.mark.parametrize(
    ("lines", "status", "plies", "white"),
    [
        ("Zoé 32-28\nPapa 19-23\nZoé 37-32", "illegal", 2, "Zoé"),
        ("Papa 32-28\nzoe : 19-23\nPapa prend 28x19", "legal", 3, "Papa"),
        ("Papa 19-23", "illegal", 0, "Zoé"),
        ("1. Zoé 32-28\n2. Papa 19-23\n3. Zoé 28x19", "legal", 3, "Zoé"),
        ("1. Zoé 32-28, Papa 19-23", "legal", 2, "Zoé"),
        ("- Zoé va de 32 à 28\n- Papa 19 -> 23\n- Zoé 37→32", "illegal", 2, "Zoé"),
        ("Zoé 32-28\nZoé 33-29", "illegal", 1, "Zoé"),
        ("Zoé 32-28\nZoé 19-23", "undecided", 2, "Zoé"),
        ("Zeo 32-28\nPapa 19-23", "unreadable", 0, None),
        ("Zoé 32 puis 28", "unreadable", 0, None),
    ],
)
def test_dames_may_be_written_by_turns(lines, status, plies, white):
    verdict = one(family("dames", lines))
    assert (verdict.status, verdict.plies, verdict.tags.get("White")) == (status, plies, white)
    assert status != "legal" or rules(verdict) == []


@pytest.mark.parametrize(
    ("game", "lines"),
    [("loup et brebis", "Zoé 3-8\nPapa 46-41"), ("halma", "Zoé j6-i5\nPapa a5-b6")],
)
def test_where_either_side_may_open_the_first_move_shows_the_colours(game, lines):
    verdict = one(family(game, lines))
    assert (verdict.status, verdict.tags["Black"]) == ("legal", "Zoé")


def test_a_game_by_turns_is_exported_with_its_players():
    done = call("export", write("dames.txt", family("dames", "Papa 32-28\nZoé 19-23")))
    again = one(done.stdout)
    assert (again.plies, again.tags["White"], again.tags["Black"]) == (2, "Papa", "Zoé")


@pytest.mark.parametrize(
    ("game", "french", "english"),
    [
        (
            "oie",
            "Zoé en 6 et Papa 2; au tour de Papa; perdu Zoé 1",
            "Zoé 6, Papa 2; turn Papa; lost Zoé 1",
        ),
        ("oie", "Zoé 60, Papa 61; éliminée Zoé; fini", "Zoé 60, Papa 61; out Zoé; over"),
        ("oie", "Zoé 0; commencent Zoé et Papa", "Zoé 0, Papa 0; opens Zoé, Papa"),
        ("oie", "tour : Papa", "Zoé 0, Papa 0; turn Papa"),
        (
            "échelles",
            "Zoé 4, Papa 2; dernier Papa; lancé Zoé",
            "Zoé 4, Papa 2; last Papa; thrown Zoé",
        ),
        ("dada", "Zoé 1, Papa; sorti", "Zoé 1, Papa; entered"),
        ("jeu des mises", "Zoé 1, Papa 2; mises Zoé 2 4", "Zoé 1, Papa 2; bids Zoé 2 4"),
        ("dames", "Blancs 32 37, Noirs 19 5; dames 5; trait aux Noirs", "B:W32,37:BK5,19"),
    ],
)
def test_a_position_may_be_written_in_french(game, french, english):
    verdict = one(family(game, "", Position=french))
    assert (verdict.position, set(rules(verdict)) - {"partial-rules"}) == (english, set())


def test_a_position_on_a_board_must_say_whose_colour_is_which():
    verdict = one(family("dames", "Zoé 32-28", Position="Zoé 32, Papa 19"))
    assert rules(verdict) == ["bad-position"]


@pytest.mark.parametrize(
    ("game", "lines", "tags", "position"),
    [
        (
            "échelles",
            "Zoé fait 4, va en 14\nPapa lance un 3",
            {"Echelles": "4 à 14 et 40-22", "Lapins": "3"},
            "Zoé 14, Papa 3; turn Papa",
        ),
        (
            "dada",
            "Zoé 6+6 sort\nZoé 3+4 de 1 à 8",
            {"Chevaux": "2", "Piste": "40"},
            "Zoé 8, Papa; turn Papa",
        ),
        ("stakes", "Zoé mise 4\nPapa abandonne", {"Cagnotte": "10"}, "Zoé 0, Papa 2"),
    ],
)
def test_french_tags_and_events_get_no_remark(game, lines, tags, position):
    verdict = one(family(game, lines, **tags))
    assert (verdict.position, set(rules(verdict)) - {"partial-rules"}) == (position, set())


@pytest.mark.parametrize("game", game_ids())
def test_each_french_name_that_is_shown_is_read_back(game):
    assert find_game(french_name(game) or game) == game
    for key, option in rule_book(game).options.items():
        for value in option.values:
            name, _, french = french_name(f"{key}={value}").partition("=")
            assert translate_options({name: french}) == {key: value}


def test_french_output_names_the_game_and_its_options_in_french():
    position = "Blancs 32 35, Noirs 27 30 19"
    path = write(
        "a.txt", family("dames", "Zoé 32x21", Position=position, Options="prise-majoritaire=oui")
    )
    french = call("check", path, "--lang", "fr", "--no-log").stdout
    assert "jeu de dames" in french
    assert "prise-majoritaire=non" in french
    assert "majority=off" in call("check", path, "--no-log").stdout


@pytest.mark.parametrize(
    ("game", "after", "move", "before"),
    [
        ("dames", "W:W28,45:B19", "32-28", "W:W32,45:B19"),
        ("dames", "B:W19,45:B5", "28x19", "W:W28,45:B5,23"),
        ("dames", "B:WK3:B20", "9-3", "W:W9:B20"),
        ("dames", "W:WK28:B20", "50-28", "W:WK50:B20"),
        ("halma", "W:Wd4,a1:Bj10", "c3-d4", "W:Wa1,c3:Bj10"),
        ("goose", "red 14, blue 2; turn blue", "red 4 -> 14", "red 10, blue 2"),
        ("dada", "red 10 25, blue", "red 2+5 8-10 20-25", "red 8 20, blue"),
        ("trophy-race", "red 5 21, blue 11 31", "red 4 1-5", "red 1 21, blue 11 31"),
    ],
)
def test_a_position_after_the_move_gives_the_one_before(game, after, move, before):
    with pytest.raises(IllegalMove) as refused:
        Game(game, after).push(move)
    assert refused.value.finding.message.endswith(f'Give the one before: "{before}"')
    Game(game, before).push(move)


@pytest.mark.parametrize(
    "text",
    [
        '[Game "dames"] 28-32',
        '[Game "dames"] 32-28 20-25 32-28',
        '[Game "dames"][FEN "W:W45:B28"] 33-28',
    ],
)
def test_other_moves_from_an_empty_square_suggest_no_position(text):
    assert re.fullmatch(r"there is no piece on \d+", fault(one(text)).message)


@pytest.mark.parametrize(("square", "die"), [(27, 1), (59, 4)])
def test_a_throw_that_leaves_the_piece_in_place_suggests_no_position(square, die):
    with pytest.raises(IllegalMove) as refused:
        Game("goose", f"red 2, blue {square}").push(f"blue {die} -> {square}")
    assert refused.value.finding.message == "it is red's turn, not blue's"


def test_a_list_gives_its_entries_in_the_order_written():
    text = family("oie", "1. zoe 6 {aïe}\n# goûter\n2) Papa 1\n3. Zoé passe\n- Papa 2\nBravo")
    entries = judged(text).entries()
    assert [(e.kind, text[e.start : e.end], e.side) for e in entries] == [
        ("move", "zoe 6", "Zoé"),
        ("comment", "{aïe}", ""),
        ("comment", "# goûter", ""),
        ("move", "Papa 1", "Papa"),
        ("move", "Zoé passe", "Zoé"),
        ("move", "Papa 2", "Papa"),
        ("passed over", "Bravo", ""),
    ]
    moves = [(e.number, e.label and e.label.number, e.plies) for e in entries if e.is_ply]
    assert moves == [(1, 1, 1), (2, 2, 1), (3, 3, 0), (4, None, 1)]


def test_a_fragment_of_a_list_is_read_past_its_faults():
    roster = Roster({"Players": "b, Jean Pierre"}, "", 1, 2)
    text = "3. b b8-b7\n4. ?\nzed 4\njean  pierre ?"
    written = MoveList(text, roster)
    assert [entry.kind for entry in written.entries] == ["move", "gap", "gap", "gap"]
    assert written.failure.offset == text.index("?")
    assert [entry.side for entry in written.entries] == ["b", "", "", "Jean Pierre"]


@pytest.mark.parametrize(
    "page", sorted((ROOT / "docs/reference/games").glob("*.md")), ids=lambda p: p.stem
)
def test_each_page_shows_the_board_that_moves_draws(page):
    game = {"draughts": "english", "README": None, "stakes": None}.get(page.stem, page.stem)
    drawn = game and call("moves", "--game", game, "--board").stdout.partition("\n\n")[0]
    shown = re.findall(r"```text\n(.*?)\n```", page.read_text("utf-8"), re.DOTALL)
    assert shown == ([drawn] if game else [])


def test_push_reads_a_kings_landing_as_check_does():
    game = Game("russian", position="W:WKa1:Bb2,b4,c7,e7,g7")
    game.push("a1xf6xh8")
    assert (
        game.position
        == one(tagged("a1xf6xh8", Game="russian", FEN="W:WKa1:Bb2,b4,c7,e7,g7")).position
    )


def test_push_takes_a_move_as_its_squares():
    game = Game("international")
    for move in [(32, 28), [19, 23], ("28", "19")]:
        game.push(move)
    assert game.moves == ["32-28", "19-23", "28x19"]
    for move in [None, 1419, (), (14,), (14, None), (14, -23), b"14x23"]:
        with pytest.raises(UnreadableMove):
            game.push(move)
    assert len(game.moves) == 3


@pytest.mark.parametrize(
    ("parent", "rule", "remedy"),
    [
        ("dames", "capture-required", "set traits.capture_required = false"),
        ("international", "capture-majority", "set traits.precedence = []"),
        ("frisian", "king-move-limit", "set traits.king_move_limit = 0"),
        ("international", "promotion", "restate"),
        ("goose", "deadlock", "squares.held"),
        ("dada", "no-overtaking", "restate"),
        ("chaos", "no-backward", "restate"),
        ("halma", "wrong-turn", "restate"),
        ("wolf-and-sheep", "wolf-through", "restate"),
        ("stakes", "bad-raise", "restate"),
        ("trophy-race", "bad-die", "restate"),
    ],
)
def test_a_book_cannot_switch_off_in_words_what_its_engine_enforces(parent, rule, remedy):
    book = write("ours.toml", f'extends = "{parent}"\nrules.{rule}.applies = false')
    with pytest.raises(RefereeError, match=f"rules.{rule}.applies: .*{re.escape(remedy)}"):
        Game(book)


def test_a_book_may_drop_a_rule_that_its_traits_switch_off():
    lines = (
        'extends = "dames"\ntraits.capture_required = false\nrules.capture-required.applies = false'
    )
    assert "37-32" in Game(write("ours.toml", lines), "W:W28,37:B23").legal_moves
