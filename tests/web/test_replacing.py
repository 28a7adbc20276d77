"""What a file or an edited text replaces in the log, through the desk's own jobs."""

from pathlib import Path

import pytest
from calling import call
from events import game
from helpers import query, write

from referee.log.logbook import Logbook
from referee.model.errors import RefereeError, StalePage
from referee.web.desk import listing, rulings, tournaments

LOG = Logbook(Path("l.db"), True, Path("scratch.db"), "abc")
LONG = "1. 32-28 19-23 2. 28x19 14x23 3. 37-32 10-14 4. 41-37 5-10"
ANN, CY = game("Ann", "Bob", "2-0", 1, LONG), game("Cy", "Di", "0-2", 1, "1. 33-28")


def send(text, name="-", logbook=LOG, **more):
    return listing.open_file(logbook, listing.OpenRequest(text="", name=name, **more), text)


def edit(reference, text, **more):
    return send(text, made_from=[reference], **more)


def logged():
    rows = listing.browse_log(LOG, listing.BrowseRequest())["rows"]
    return sorted(f"{row['white']} {row['result'] or row['recorded_result']}" for row in rows)


def decide(reference, result, **more):
    form = rulings.RulingForm(kind="game", id=reference, result=result, reason="so", **more)
    return rulings.submit_ruling(LOG, form)["id"]


def desk(kind, reference):
    return rulings.show_case(LOG, rulings.ViewRequest(kind=kind, id=reference))["desk"]


def states():
    return [
        row["state"] for row in listing.browse_log(LOG, listing.BrowseRequest(of="rulings"))["rows"]
    ]


@pytest.mark.parametrize(
    "later",
    [
        CY + ANN + game("Ed", "Flo", "1-1"),
        ANN.replace("2-0", "1-1") + CY,
        ANN.replace("5-10", "5-10 5. 46-41") + CY,
        ANN.replace("5-10", "4-10") + CY,
    ],
    ids=["more games", "a result", "more moves", "a move"],
)
def test_a_file_that_keeps_every_game_replaces_the_earlier_one(later):
    send(ANN + CY, "r.pdn")
    assert send(later, "r.pdn")["replaced"] == ["1"]
    assert len(logged()) == later.count("[Event")


@pytest.mark.parametrize(
    ("earlier", "later", "vanishing"),
    [
        (ANN + CY, ANN, 1),
        (ANN + CY, (ANN + CY).replace('Round "1"', 'Round "2"'), 2),
        (ANN + CY, (ANN + CY).replace("Open", "Cup"), 2),
        (ANN + CY, ANN.replace(" 4. 41-37 5-10", "") + CY, 1),
        (ANN + CY, ANN.replace(LONG, "1. 31-27 17-21") + CY, 1),
        (ANN + CY, ANN.replace("Bob", "Bea") + CY, 1),
        (ANN, ANN.replace("5-10", "4-10"), 1),
        ("1. 32-28 *", "1. 33-28 *", 1),
    ],
    ids=["fewer", "round", "event", "cut", "moves", "player", "other sheet", "no tags"],
)
@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_file_that_lacks_a_game_asks_first(earlier, later, vanishing, is_replaced):
    before = send(earlier, "r.pdn")["games"]
    (choice,) = send(later, "r.pdn")["question"]
    assert (len(choice["games"]), query("l.db", "SELECT id FROM runs")) == (vanishing, [(1,)])
    now = send(later, "r.pdn", replace=choice["id"] if is_replaced else "none")["games"]
    assert len(logged()) == now + before * (not is_replaced)


def test_of_several_files_with_one_name_only_the_corrected_one_goes():
    rounds = [(ANN + CY).replace('Round "1"', f'Round "{n}"') for n in (1, 2, 3)]
    for text in rounds:
        send(text, "export.pdn", replace="none")
    assert "run" in send(game("Ed", "Flo", "1-1", Event="Another"), "export.pdn")
    assert send(rounds[1].replace("0-2", "1-1"), "export.pdn")["replaced"] == ["2"]
    # This answer is about a file that has been replaced meanwhile, so the question is put again.
    again = send(game("Ed", "Flo", "1-1", 4), "export.pdn", replace=2)
    assert [choice["id"] for choice in again["question"]] == [5, 3, 1]
    assert len(logged()) == 7


def test_an_edit_outlives_its_files_correction_and_leaves_only_when_asked():
    send(ANN + CY, "r.pdn")
    edit("1", ANN.replace("2-0", "1-1"))
    corrected = send(ANN + CY.replace("0-2", "2-0"), "r.pdn")
    assert logged() == ["Ann 1-1", "Cy 2-0"]
    table = tournaments.show_tournament(LOG, tournaments.TableRequest(runs=[corrected["run"]]))
    assert "2 games" in table["events"][0]["summary"]
    other = ANN.replace("2-0", "0-2") + CY
    (choice,) = send(other, "r.pdn")["question"]
    assert choice["games"] == ["Ann – Bob, round 1, 1-1, 8 plies"]
    send(other, "r.pdn", replace=choice["id"])
    assert logged() == ["Ann 0-2", "Cy 0-2"]
    send(ANN + CY, "r.pdn")
    assert logged() == ["Ann 2-0", "Cy 0-2"]


def test_an_edit_can_be_repeated_and_undone_and_never_hides_another_edit():
    first, drawn = send(ANN)["first"], ANN.replace("2-0", "1-1")
    assert edit(first, ANN)["first"] == first
    second = edit(first, drawn)["first"]
    assert (edit(first, drawn)["first"], logged()) == (second, ["Ann 1-1"])
    (choice,) = edit(first, ANN.replace("2-0", "0-2"), is_same_game=True)["question"]
    assert choice["id"] == int(second)
    edit(second, ANN)
    assert logged() == ["Ann 2-0"]


@pytest.mark.parametrize("source", ["pasted", "dropped", "checked"])
def test_a_decision_follows_an_edit_that_corrects_a_name(source):
    if source == "checked":
        call("check", write("r.pdn", ANN + CY), "--db", "l.db")
    else:
        send(ANN + CY, "-" if source == "pasted" else "r.pdn")
    decide("1", "0-2")
    decide("2", "1-1")
    new = edit("1", ANN.replace("Bob", "Bea"), replace=1)["first"]
    if source == "checked":
        call("check", "r.pdn", "--db", "l.db")
    assert (logged(), states()) == (["Ann 0-2", "Cy 1-1"], ["in-force"] * 2)
    assert [each["id"] for each in desk("game", new)["rulings"]] == ["1"]
    assert desk("ruling", "1")["game"] == new
    with pytest.raises(StalePage, match="has been replaced"):
        decide("1", "2-0")


def test_a_decision_that_an_edit_leaves_behind_is_shown_and_can_be_given():
    decide(send("1. 32-28 *")["first"], "0-2")
    new = edit("1", "1. 33-28 *", replace=1)["first"]
    assert ([each["id"] for each in desk("game", new)["unmatched"]], states()) == (
        ["1"],
        ["unmatched"],
    )
    giving = rulings.GivingForm(ruling="1", record=new, arbiter="Ann", seen=[])
    rulings.give_to_record(LOG, giving)
    assert (logged(), states()) == (["None 0-2"], ["in-force", "withdrawn"])
    with pytest.raises(StalePage, match="Withdrawn by Ann"):
        rulings.give_to_record(LOG, giving)


def test_a_ruling_is_given_to_its_winner_and_not_over_an_unseen_one():
    decide(send(ANN)["first"], "2-0")
    swapped = send(game("Bob", "Ann", "1-1", 2, "1. 31-27"))["first"]
    decide(swapped, "0-0")
    with pytest.raises(StalePage, match="Result: 0-0"):
        rulings.give_to_record(
            LOG, rulings.GivingForm(ruling="1", record=swapped, arbiter="Jo", seen=[])
        )
    rulings.give_to_record(
        LOG, rulings.GivingForm(ruling="1", record=swapped, arbiter="Jo", seen=["2"])
    )
    assert logged() == ["Ann 2-0", "Bob 0-2"]


def test_a_withdrawal_needs_a_name():
    ruling = decide(send(ANN)["first"], "0-2")
    with pytest.raises(RefereeError, match="needs the name"):
        rulings.submit_withdrawal(LOG, rulings.WithdrawalForm(ruling=ruling, arbiter=" "))
    with pytest.raises(RefereeError, match="needs the name"):
        rulings.submit_ruling(LOG, rulings.RulingForm(kind="game", id="1", as_referee_rules=True))
    assert states() == ["in-force"]


def test_with_logging_off_an_edit_replaces_nothing_in_the_log():
    send(ANN)
    unlogged = Logbook(Path("l.db"), False, Path("scratch.db"), "abc")
    first = send(ANN.replace("2-0", "1-1"), logbook=unlogged, made_from=["1"])["first"]
    second = send(ANN.replace("2-0", "0-2"), logbook=unlogged, made_from=[first])["first"]
    assert (logged(), desk("game", first)["game"]) == (["Ann 2-0"], second)


def test_the_api_replaces_nothing(api):
    for text in (ANN + CY, ANN.replace("2-0", "1-1"), CY.replace("33-28", "31-27")):
        assert api.post("/api/check", content=text).is_success
    assert len(api.get("/api/log/games").json()) == 4
