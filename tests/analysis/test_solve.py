"""`solve`: endings, wolf and sheep, and races, each against a plainer method."""

import json
from functools import cache
from pathlib import Path
from random import Random

import pytest
from calling import call
from helpers import ROOT, one

import referee
from referee.games import odds
from referee.games.draughts import forced_wins
from referee.games.draughts.retrograde import make_tablebase
from referee.games.draughts.state import State
from referee.games.draughts.tablebase import tablebase_for
from referee.games.race.solving import dice_game
from referee.games.registry import rule_book, rules_for
from referee.games.stepping.book import Men
from referee.judging.settings import named_book

RACE = 'extends = "common/dice"\nengine = "race"\nname = "Ours"\nsource = "Us"\nplayers = [2]\n'


def book(text):
    # Books are cached by their path.
    path = Path(f"own{abs(hash(text))}.toml")
    path.write_text(text)
    return str(path)


def small(game, size=6):
    board = f"[board]\nfiles = {size}\nranks = {size}\nhome_ranks = [1]\n"
    return book(f'extends = "{game}"\nname = "Small"\n{board}')


def checked_line(game, position, solution):
    played = referee.Game(game, position)
    for move in solution.line:
        played.push(move)
    return one(played.transcript(), game=game)


@pytest.mark.parametrize(
    ("game", "position", "winner"),
    [
        ("russian", "W:Wa1,Kc7,Kh4:BKd4", "white"),
        ("brazilian", "B:WKe5:Bh8,Kf2,Ka5", "black"),
        ("russian", "B:Wc3,e5:BKa1", "black"),
        ("english", "W:WK30,K31:BK1", "white"),
        ("english", "B:W18:B10", "white"),
        ("antidraughts", "W:W28:B23", "black"),
        ("breakthrough", "W:W11:B35", "white"),
        ("international", "W:WK46,1,2,3:B28", "white"),
        ("wolf-and-sheep", "B:W28,29,47:B37", "black"),
        ("wolf-and-sheep", "W:W11,12,13,14,15:B3", "white"),
    ],
)
def test_the_line_ends_in_the_win_and_check_bears_it_out(game, position, winner):
    solution = referee.solve(game, position)
    assert (solution.winner, solution.exact, solution.draw) == (winner, True, None)
    verdict = checked_line(game, position, solution)
    assert (verdict.status, verdict.outcome.winner) == ("legal", winner)


def test_nobody_has_won_a_blank_diagram():
    assert referee.solve("international", "W:W:B").winner is None


def test_the_sheep_win_from_every_start():
    solution = referee.solve("wolf-and-sheep")
    assert (solution.winner, solution.reason) == (
        "white",
        "White wins by force. That holds for every start.",
    )


def test_three_kings_do_not_beat_a_king_on_the_long_diagonal():
    solution = referee.solve("russian", "W:WKc1,Ke1,Kg1:BKh8")
    assert (solution.winner, solution.exact, solution.line) == (None, True, ())


def test_a_draw_count_that_runs_out_on_the_line_is_named():
    solution = referee.solve("russian", "W:WKa1,Kc1,Ke1:BKa7:H28")
    assert (solution.winner, solution.draw.rule) == ("white", "kings-against-king")
    assert "a draw comes first" in solution.reason
    findings = checked_line("russian", "W:WKa1,Kc1,Ke1:BKa7:H28", solution).findings
    assert [(f.rule, f.ply) for f in findings] == [("played-past-draw", solution.draw.ply)]


@pytest.mark.parametrize("game", ["russian", "chaos", "dada", "halma", "ladders", "trophy-race"])
def test_it_says_when_it_cannot_tell(game):
    solution = referee.solve(game)
    assert (solution.winner, solution.exact, solution.odds) == (None, False, None)
    assert solution.reason.startswith("Cannot tell: ")


@pytest.mark.parametrize(
    ("game", "position"),
    [("frisian", "W:WK46,K50:BK3"), ("wolf-and-sheep", "W:W46,47:B3"), ("goose", None)],
)
def test_it_obeys_the_deadline(game, position):
    solution = referee.solve(game, position, timeout=0)
    assert (solution.exact, solution.odds) == (False, None)
    assert "the time ran out" in solution.reason


def test_a_start_that_is_left_open_has_a_winner_only_if_every_start_has_the_same():
    assert "depends" in referee.solve("russian", "?:WKc3:BKe5").reason
    assert referee.solve("wolf-and-sheep", "?:W26:B42").winner == "black"


def two_against_a_king(rules, random):
    lone, king, man = (1 << c for c in random.sample(list(rules.naming.grid.places), 3))
    return State(lone, king | man, lone | king, random.randrange(2))


def test_a_tablebase_made_on_the_spot_is_the_shipped_one():
    rules, random = rules_for(rule_book("russian"), {}), Random(0)
    state = rules.start("B:WKh2:Bb8,d8")
    made, shipped = make_tablebase(rules.tables, state, 1), tablebase_for(rules.tables, state)
    for _ in range(60):
        position = state
        while (moves := rules.legal_moves(position)) and position.ply < 24:
            assert made.plies(position) == shipped.plies(position)
            position = rules.successors(position, random.choice(moves))[0][1]


@pytest.mark.parametrize("game", ["frisian", "turkish", "italian"])
def test_a_tablebase_made_on_the_spot_agrees_with_the_search(game):
    rules = rules_for(named_book(small(game, 4 if game == "turkish" else 6), {}), {})
    random, winners = Random(1), set()
    for _ in range(5):
        state = two_against_a_king(rules, random)
        tablebase = make_tablebase(rules.tables, state, 1)
        found = [side for side in (0, 1) if forced_wins.can_force_win(rules.tables, state, side)]
        assert [tablebase.winner(state)] == (found or [None])
        for side in found:
            assert len(forced_wins.find_winning_line(rules.tables, state, side)) == tablebase.plies(
                state
            )
        winners.add(tablebase.winner(state))
    assert 1 in winners


@pytest.mark.parametrize("size", [6, 10, 12])
def test_wolf_and_sheep_agrees_with_plain_minimax(size):
    game = book(f'extends = "wolf-and-sheep"\nname = "W"\n[board]\nfiles = {size}\nranks = {size}')
    rules, random, winners = rules_for(named_book(game, {}), {}), Random(size), set()

    @cache
    def minimax(state, since_a_sheep_moved=frozenset()):
        if end := rules.ending(state):
            return end.winner
        if state in since_a_sheep_moved:
            return "white"  # Going in circles does not get the wolf home.
        if state.sides[1] < state.sides[0] & -state.sides[0]:
            return "black"  # The wolf is past every sheep.
        mover = rules.turn(state)
        seen = frozenset() if mover == "white" else since_a_sheep_moved | {state}
        following = (minimax(rules.play(state, m), seen) for m in rules.legal_moves(state)[::-1])
        return mover if mover in following else {"white": "black", "black": "white"}[mover]

    def rank(back):
        return [cell for cell, place in rules.grid.places.items() if place[1] == size - back]

    for _ in range(12):
        sheep = random.sample(rank(3), 3)
        sheep[0] = random.choice([sheep[0], *rank(2), *rank(4)])
        wolf = random.choice(rank(1))
        state = Men((sum(1 << cell for cell in sheep), 1 << wolf), random.randrange(2))
        solution = referee.solve(game, rules.position(state))
        assert solution.winner == minimax(state), rules.position(state)
        assert checked_line(game, rules.position(state), solution).outcome.winner == solution.winner
        winners.add(solution.winner)
    assert winners == {"white", "black"}


def test_nobody_wins_about_half_of_all_games_of_goose():
    solution = referee.solve("goose", players=["ann", "bob"])
    assert (round(solution.nobody, 4), solution.exact, solution.winner) == (0.4913, True, None)
    assert sum(solution.odds.values()) + solution.nobody == pytest.approx(1)


def test_odds_that_can_be_worked_out_by_hand():
    # On a plain track, a piece near the goal wins with one throw in six, and else stays near it.
    solution = referee.solve("ladders", "red 95, blue 97", tags={"Ladders": ""})
    assert dict(solution.odds) == pytest.approx({"red": 6 / 11, "blue": 5 / 11})


def test_those_who_tie_for_the_opening_are_equally_likely_to_start():
    solution = referee.solve("ladders", "red 95, blue 97; opens red, blue", tags={"Ladders": ""})
    assert dict(solution.odds) == pytest.approx({"red": 0.5, "blue": 0.5})


@pytest.mark.parametrize("last_player_wins", ["true", "false"])
def test_exact_odds_agree_with_a_simulation(last_player_wins):
    squares = "eliminated = [9]\nlose_turn = [4]\nuntil_relieved = [6]\nthrow_again = [8]"
    text = f"{RACE}goal = 14\ndice = 2\nlast_player_wins = {last_player_wins}\n[squares]\n{squares}"
    rules = rules_for(named_book(book(text), {}), {"Players": "ann bob"})
    game = dice_game(rules, rules.start())
    exact, simulated = odds.compute_exact_odds(game), odds.simulate_odds(game, 2000)
    margin = 1.5 * simulated.error  # Three standard deviations.
    assert dict(simulated.odds) == pytest.approx(dict(exact.odds), abs=margin)
    assert simulated.nobody == pytest.approx(exact.nobody, abs=margin)


@pytest.mark.parametrize("players", ["ab", "abc"])
def test_a_race_that_goes_on_for_ever_is_won_by_nobody(players):
    walls = ", ".join(f"{square} = -{square}" for square in range(4, 10))
    game = book(f"{RACE}goal = 12\n[squares]\nmove = {{ {walls} }}")
    assert referee.solve(game, players=list(players)).nobody == 1


def test_more_players_are_simulated_with_a_fixed_seed(monkeypatch):
    monkeypatch.setattr(odds, "GAMES", 100)
    first, second = (referee.solve("goose", players=["a", "b", "c"]) for _ in range(2))
    assert first == second
    assert (first.exact, first.simulated, first.error) == (False, 100, 0.098)
    trophy = referee.solve("trophy-race", players=["a", "b", "c"], tags={"Overtaking": "5"})
    assert (trophy.simulated, sum(trophy.odds.values())) == (100, pytest.approx(1))


def test_the_last_goose_player_left_wins_only_by_the_option():
    text = '[Game "goose"]\n[Players "ann bob"]\n[Position "ann 56, bob 20"]\n\nann 4\n'
    assert one(text, prove="all").outcome is None
    won = one(text, options={"last-player": "wins"}, prove="all")
    assert (won.status, won.outcome.winner, won.proved_plies) == ("legal", "bob", 1)
    (foul, *_) = one(text + "bob 2\n", options={"last-player": "wins"}).findings
    assert (foul.rule, foul.proof.result) == ("game-over", "confirmed")


def test_the_command_takes_the_position_from_a_file_and_prints_what_the_library_gives():
    Path("game.pdn").write_text('[Game "russian"]\n[FEN "W:Wa1,Kc7,Kh4:BKd4"]\n\n1. c7-f4 d4-h8 *')
    done = call("solve", "game.pdn", "--ply", 0, "--format", "jsonl")
    assert json.loads(done.stdout) == referee.solve("russian", "W:Wa1,Kc7,Kh4:BKd4").to_dict()
    assert "White wins by force." in call("solve", "game.pdn").stdout
    assert [call("solve", *more).returncode for more in (["--game", "russian"], [])] == [3, 2]


def test_a_game_brings_its_own_position():
    game = referee.Game("russian", "W:WKc3:Bd4")
    game.push("c3:e5")
    assert (referee.solve(game).winner, referee.solve(game).line) == ("white", ())
    with pytest.raises(referee.RefereeError, match="its own position"):
        referee.solve(game, "W:WKc3:Bd4")


def test_every_key_is_documented():
    page = (ROOT / "docs/reference/solve.md").read_text("utf-8")
    assert [key for key in referee.solve("halma").to_dict() if f"`{key}`" not in page] == []


@pytest.mark.parametrize("command", [["solve"], ["moves"], ["perft", 1]])
def test_unknown_names_in_a_position_point_to_the_players_flag(command):
    def refusal(position, *flags):
        done = call(*command, "--game", "goose", "--position", position, *flags)
        assert done.returncode == 2
        return done.stderr

    assert "names with --players" in refusal("Zoe 59, Dad 40")
    assert "--players" not in refusal("Zoe 59, Dda 40", "--players", "Zoe, Dad")
    assert "--players" not in refusal("red 99")
