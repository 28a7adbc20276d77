"""A Hub engine that knows no rules: each argument is what it does at one `go`, in order.

An argument is a move to answer, or a name from `ACTS`. A new game starts the script again. Options:
`--variants A,B` offers those variants, `--name NAME` names it, and `--heard FILE` keeps its input.
`--at-ping ACT` and `--at-new-game ACT` say what it does at those commands.

It spends time by adding to the file that MATCH_CLOCK names, which the tests' clock reads.
"""

import os
import subprocess
import sys
import time


def say(line):
    print(line, flush=True)


def spend(seconds):
    with open(os.environ["MATCH_CLOCK"], "a") as clock:
        clock.write(f"{seconds}\n")


def clear_tables():
    """Takes 20 s by the tests' clock, and stays silent for long enough that referee sees it."""
    spend(20)
    time.sleep(0.3)


def hang():
    say("info depth=1 thinking")
    spend(1000)
    time.sleep(60)


def crash():
    say("info depth=3")
    print("assertion failed: board.c:12", file=sys.stderr, flush=True)
    os._exit(3)


def flood():
    while True:
        say("info " + "x" * 1000)


def flood_one_line():
    while True:
        os.write(2, b"x" * 100_000)


def close():
    os.close(1)
    time.sleep(60)


def fork():
    child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(60)"])
    with open("pids", "a") as pids:
        print(os.getpid(), child.pid, file=pids)


def inject():
    os.write(1, b'} 2-0\n\n[Event "x"]\n[%clk 0:00:00] {\x1b[2J \xff\xe2\x80\xae\n1. 32-28 *\n')
    say('done move="} 2-0 [%clock W0:00:00] \x1b[31m"')


ACTS = {
    "hang": hang,
    "crash": crash,
    "flood": flood,
    "flood-one-line": flood_one_line,
    "close": close,
    "inject": inject,
    "no-move": lambda: say("done"),
    "signal": lambda: os.kill(os.getpid(), 9),
    "fork-and-hang": lambda: (fork(), hang()),
    "fork-and-sleep": lambda: (fork(), time.sleep(60)),
    "fork-and-crash": lambda: (fork(), crash()),
    "fork-and-move": lambda: (fork(), say("done move=32-28")),
    "clear-tables": clear_tables,
    "ignore": lambda: spend(20),
    "pong": lambda: say("pong"),
    "error": lambda: say('error message="bad command"'),
    "reject": lambda: say('error message="bad position"\ndone move=32-28'),
    "blanks": lambda: say("done move = 32-28 ponder = 19-23"),
    "think": lambda: (spend(3), say("done move=32-28")),
    "twice": lambda: os.write(1, b"done move=32-28\r\n" * 2 + b"a prompt> "),
}


def main():
    words, options = sys.argv[1:], {"--name": "script", "--at-ping": "pong"}
    while words and words[0].startswith("--"):
        options[words[0]], words = words[1], words[2:]
    script = iter(words)
    for line in sys.stdin:
        if "--heard" in options:
            with open(options["--heard"], "a") as heard:
                heard.write(line)
        command = line.split()[0]
        if command == "hub":
            say(f'id name="{options["--name"]}"\nparam name=book value=true type=bool')
            if "--variants" in options:
                values = options["--variants"].replace(",", " ")
                say(f'param name=variant value=normal type=enum values="{values}"')
            say("wait")
        elif command == "init":
            say("init eval\nready")
        elif command == "ping":
            ACTS[options["--at-ping"]]()
        elif command == "new-game":
            if "--at-new-game" in options:
                ACTS[options["--at-new-game"]]()
            script = iter(words)
        elif command == "go":
            act = next(script)
            ACTS[act]() if act in ACTS else say(f"done move={act} ponder=1-6")
        elif command == "quit":
            return


main()
