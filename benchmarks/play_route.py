"""The time of `POST /api/play` on a 100-ply game: alone, and while slow proofs run.

Each game is asked about once. The peer is the same server refusing an unknown route, which is
what HTTP alone costs.
"""

import random
import re
import statistics
import subprocess
import sys
import threading
import time
from contextlib import suppress

import httpx
import psutil

import referee

PLIES = 100
GAMES = 100
PROOFS = 3


def random_game(seed):
    chance = random.Random(seed)
    while True:
        game = referee.Game("international")
        while len(game.moves) <= PLIES and game.legal_moves:
            game.push(chance.choice(game.legal_moves))
        if len(game.moves) > PLIES:
            return game


def report(title, client, path, bodies, status):
    times = []
    for body in bodies:
        started = time.perf_counter()
        answer = client.post(path, json=body)
        times.append(1000 * (time.perf_counter() - started))
        assert answer.status_code == status, answer.text
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{title:<28} median {median:5.1f} ms, 95% within {slow:5.1f} ms")


def cpu_seconds(pid):
    server = psutil.Process(pid)
    return sum(sum(process.cpu_times()[:2]) for process in (server, *server.children()))


def prove(url, text):
    with suppress(httpx.HTTPError):  # The server is stopped under it.
        body = {"text": text, "prove": "all"}
        httpx.post(f"{url}/api/check", json=body, timeout=None, trust_env=False)


def main():
    games = [random_game(seed) for seed in range(2 * GAMES + 1)]
    warm_up, *bodies = [
        {"game": "international", "moves": game.moves[:-1], "move": game.moves[-1]}
        for game in games
    ]
    command = [sys.executable, "-m", "referee", "serve", "--port", "0", "--no-log"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        url = re.search(r"http://[\d.:]+", server.stderr.readline())[0]
        try:
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                client.post("/api/play", json=warm_up)
                time.sleep(5)  # The other workers are still starting.
                report("HTTP alone", client, "/nothing", bodies[:GAMES], 404)
                before = cpu_seconds(server.pid)
                report("/api/play", client, "/api/play", bodies[:GAMES], 200)
                spent = 1000 * (cpu_seconds(server.pid) - before) / GAMES
                print(f"{'its CPU time in the server':<28} mean   {spent:5.1f} ms")
                archive = "\n".join(game.transcript() for game in games) * 5
                proofs = [
                    threading.Thread(target=prove, args=(url, archive + "\n" * n))
                    for n in range(PROOFS)
                ]
                for proof in proofs:
                    proof.start()
                time.sleep(3)
                report(
                    f"/api/play beside {PROOFS} proofs", client, "/api/play", bodies[GAMES:], 200
                )
                assert all(proof.is_alive() for proof in proofs), "a proof ended too soon"
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
