import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from random import Random

import psutil
import pytest
from calling import call
from helpers import TRANSCRIPTS, archive, logged, query, run, start, wait_for, write
from playing import play


def workers_of(process):
    children = psutil.Process(process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


@pytest.mark.slow
def test_jobs_give_the_same_verdicts_in_the_same_order():
    games = [" ".join(play("czech", Random(seed), 20).moves) for seed in range(30)]
    texts = (f"{games[n % 30]} {'a1-a2' * (n % 900 == 0)} *\n" for n in range(2500))
    paths = [write("a.pdn", "".join(texts)), archive("b.pdn", 1200, [1100])]
    alone, split = (run("check", *paths, "--no-log", "--format", "jsonl", "-j", n) for n in (1, 2))
    assert alone.stdout.count("\n") == 3700
    assert (split.stdout, split.returncode) == (alone.stdout, 1)


@pytest.mark.slow
def test_a_dead_worker_loses_nothing():
    arguments = ["check", archive("a.pdn", 18_000), "--db", "l.db", "--format", "jsonl", "-j", 2]
    with start(*arguments, stdout=subprocess.PIPE) as process:
        output = process.stdout.readline()
        workers_of(process)[0].kill()
        output += process.stdout.read()
        assert b"a worker died" in process.stderr.read()
    assert (process.returncode, output.count(b"\n"), logged("l.db")) == (0, 18_000, 18_000)


def test_workers_do_not_outlive_a_killed_run():
    with start(
        "check", archive("a.pdn", 18_000), "--no-log", "--format", "jsonl", "-j", 2, stdout=-1
    ) as process:
        process.stdout.readline()
        workers = workers_of(process)
        process.kill()
    assert workers
    wait_for(lambda: all(not w.is_running() or w.status() == "zombie" for w in workers))


@pytest.fixture
def cluster(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, elsewhere = f"tcp://127.0.0.1:{port}", tmp_path / "elsewhere"
    elsewhere.mkdir()

    def dask(*arguments):
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        command += ["--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL)

    processes = [dask("scheduler", "--port", str(port))]
    processes += [dask("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    yield address, processes[1:]
    for process in processes:
        process.kill()
        process.wait()


@pytest.mark.slow
def test_a_cluster_survives_a_worker_killed_in_mid_run(cluster):
    from distributed import Client

    address, workers = cluster
    with Client(address, timeout=120) as client:
        client.wait_for_workers(2, timeout=120)
    arguments = ["check", archive("a.pdn", 60, [33]), "--prove", "all", "--format", "jsonl"]
    with start(*arguments, "--cluster", address, "--db", "l.db", stdout=subprocess.PIPE) as process:
        output = process.stdout.readline()
        os.kill(workers[0].pid, signal.SIGKILL)
        assert logged("l.db") < 60
        output += process.stdout.read()
    assert (output.decode(), process.returncode) == (run(*arguments, "--no-log").stdout, 1)
    assert query("l.db", "SELECT count(*), sum(proved_plies) FROM games") == [(60, 238)]
    repairing = ["export", TRANSCRIPTS / "international-slip.pdn", "a.pdn", "--repair", "--unique"]
    done = call(*repairing, "--cluster", address)
    assert (done.stdout, "repaired" in done.stderr) == (call(*repairing).stdout, True)
    assert not list(Path("elsewhere").glob("*.pdn"))


def test_a_bad_cluster_address_is_one_line():
    done = call("check", archive("a.pdn", 1), "--no-log", "--cluster", "nonsense://127.0.0.1:1")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
