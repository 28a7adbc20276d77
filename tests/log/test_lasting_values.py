"""What a later run takes from the log must be what judging again would give."""

import pytest
from calling import call
from helpers import ILLEGAL, LEGAL, TRANSCRIPTS, judged, tagged, write


@pytest.mark.parametrize(
    ("game", "digest"),
    [
        ("international", 2433030805816043402),
        ("english", 4265298632146590089),
        ("frisian", 2693644162323931128),
        ("chaos", 687540475206578650),
        ("goose", 311644557108453784),
        ("halma", 3370909107515665964),
    ],
)
def test_a_games_digest_never_changes_because_older_logs_hold_it(game, digest):
    (file,) = TRANSCRIPTS.glob(f"{game}.*")
    assert judged(file.read_text("utf-8"), prove="none").replay.digest == digest


@pytest.mark.parametrize("others", [LEGAL, ILLEGAL])
def test_a_resumed_run_counts_the_games_and_findings_that_it_passes_over(others):
    warned = tagged('32-28 /FEN "B:W31:B20"/ 20-25 *', GameType=20)
    words = ("check", write("a.pdn", f"{warned}\n{others}"), "--db", "l.db", "--strict")
    first, again = call(*words), call(*words, "--resume")
    assert "position-replaced" in again.stdout and first.stdout.endswith(again.stdout)
    assert first.returncode == again.returncode == 1
    assert "2 games already in the log" in again.stderr and "already" not in first.stderr
