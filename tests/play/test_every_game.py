"""What holds for every registered game, through the public `Game` alone."""

import pickle
from itertools import islice
from random import Random

import pytest
from helpers import TRANSCRIPTS, one
from playthrough import FOLDER, new_game, playthrough

import referee
from referee.games.registry import rule_book
from referee.games.sampling import sampler_of
from referee.rules.catalogue import game_ids


@pytest.mark.parametrize("game_id", game_ids())
def test_random_play(game_id):
    random, book = Random(7), rule_book(game_id)
    tags = sampler_of(book).tags(book, random)
    game = referee.Game(game_id, tags=tags)
    positions = []
    while len(positions) < 120 and (legal := game.legal_moves):
        assert len(set(legal)) == len(legal)
        positions.append(game.position)
        if len(positions) % 7 == 3:
            again = referee.Game(game_id, game.position, tags=tags)
            assert (again.position, again.turn) == (game.position, game.turn)
            assert again.legal_moves == legal
        move = random.choice(legal)
        game.push(move)
        assert game.moves[-1] == move

    verdict = one(game.transcript())
    assert (verdict.status, verdict.game, verdict.plies) == ("legal", game_id, len(positions))
    assert (verdict.position, verdict.turn) == (game.position, game.turn)
    assert verdict.outcome == game.outcome() or verdict.outcome.needs_claim
    assert referee.Game(game_id, game.position, tags=tags).legal_moves == game.legal_moves
    for same in (pickle.loads(pickle.dumps(game)), referee.Game.from_text(game.transcript())):
        assert (same.moves, same.position) == (game.moves, game.position)

    moves, copy = game.moves, game.copy()
    for position in reversed(positions):
        assert game.pop() == moves.pop()
        assert game.position == position
    assert len(copy.moves) == len(positions)


@pytest.mark.parametrize("game_id", game_ids())
def test_the_stored_playthrough(game_id):
    assert playthrough(game_id) == (FOLDER / f"{game_id}.txt").read_text("utf-8")


@pytest.mark.parametrize("game_id", game_ids())
def test_a_refused_move_changes_nothing(game_id):
    game = new_game(game_id, Random(3))
    game.push(move := game.legal_moves[0])
    before = game.moves, game.position, game.legal_moves
    with pytest.raises(referee.UnreadableMove):
        game.push("what?")
    with pytest.raises(referee.IllegalMove) as raised:
        for _ in range(9):
            before = game.moves, game.position, game.legal_moves
            game.push(move)
    assert raised.value.finding.ply == len(game.moves) + 1
    assert (game.moves, game.position, game.legal_moves) == before


@pytest.mark.parametrize("path", sorted(TRANSCRIPTS.glob("*-disputed.*")), ids=lambda p: p.stem)
def test_push_refuses_what_check_refuses(path):
    text = path.read_text("utf-8")
    (found,) = (f for f in one(text, prove="none").findings if f.severity == "violation")
    if found.ply is None:
        assert one(referee.Game.from_text(text).transcript()).status == "legal"
        return
    with pytest.raises(referee.IllegalMove):
        referee.Game.from_text(text)
    game = referee.Game.from_text(text, ply=found.ply - 1)
    with pytest.raises(referee.IllegalMove) as raised:
        game.push(found.move)
    pushed = raised.value.finding
    assert (pushed.rule, pushed.ply, pushed.legal) == (found.rule, found.ply, found.legal)


@pytest.mark.parametrize("game_id", game_ids())
def test_the_fast_road_of_a_playout_agrees_with_the_careful_one(game_id):
    book, random = rule_book(game_id), Random(5)
    for rules, state, text in islice(sampler_of(book).samples(book, random), 60):
        listed = rules.spelled_moves(state)
        assert listed == [rules.spell(state, move) for move in rules.legal_moves(state)]
        assert text in listed or rules.play_spelled(state, text) is None
        for move in listed:
            if (after := rules.play_spelled(state, move)) is not None:
                careful = rules.successors(state, rules.parse(move))[0][1]
                assert (after, rules.draw_tests(after)) == (careful, rules.draw_tests(careful))
