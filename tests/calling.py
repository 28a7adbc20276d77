"""Runs a command in this process, which is much quicker than `helpers.run`."""

from subprocess import CompletedProcess

from typer.testing import CliRunner

from referee.commands.app import build_app

app = build_app()


def call(*arguments, stdin=None):
    words = list(map(str, arguments))
    done = CliRunner().invoke(app, words, stdin, catch_exceptions=False, prog_name="referee")
    return CompletedProcess(words, done.exit_code, done.stdout, done.stderr)
