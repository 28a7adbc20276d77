"""Compiles the reader and the replay loop with mypyc, for wheels only.

In an editable install a stale extension would hide edits to its source. Without a C compiler, or
with REFEREE_PURE=1, the wheel holds the same modules as plain Python.
"""

import atexit
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

COMPILED = {
    "games": "pdn_moves position_search replay",
    "games/draughts": "board captures draws engine forced_wins legal_moves"
    " lookahead matching position spelling starts state tables",
    "judging": "choice detection findings guesses judge replaying results tags",
    "judging/clocks": "screening sheet timing",
    "log": "rows",
    "model": "kinds",
    "notation": "clocks header json remarks results sites transcript",
    "notation/files": "boundaries records",
    "notation/pdn": "embedded_json lexicon move_numbers moves movetext scanning skipping tags",
    "play": "hidden in_play",
    "report/pdn": "game movetext tags",
}


class BuildAllOrNone(build_ext):
    """The extensions are stubs over one shared library, so some would be worse than none."""

    def run(self) -> None:
        super().run()
        built = [Path(self.get_ext_fullpath(extension.name)) for extension in self.extensions]
        if not all(path.exists() for path in built):
            print(
                "referee: no working C compiler, so this is the pure Python build", file=sys.stderr
            )
            for path in built:
                path.unlink(missing_ok=True)

    def build_extensions(self) -> None:
        """Compiles on every core. setuptools takes the C files of one library one at a time."""
        compile_files = self.compiler.compile
        with ThreadPoolExecutor(os.cpu_count()) as pool:

            def compile_in_parallel(sources: list[str], **options: Any) -> list[str]:
                largest_first = sorted(sources, key=os.path.getsize, reverse=True)
                return [*pool.map(lambda file: compile_files([file], **options)[0], largest_first)]

            self.compiler.compile = compile_in_parallel
            super().build_extensions()


def extensions(folder: str) -> list[Extension]:
    if "bdist_wheel" not in sys.argv or os.environ.get("REFEREE_PURE") == "1":
        return []
    from mypyc.build import mypycify

    checks = ["--config-file=", "--follow-imports=silent", "--ignore-missing-imports"]
    files = [f"referee/{at}/{name}.py" for at, names in COMPILED.items() for name in names.split()]
    found = mypycify(
        [*checks, f"--cache-dir={folder}/mypy", *files],
        group_name="referee._compiled",
        target_dir=f"{folder}/c",
        opt_level="2",
        debug_level="0",
        multi_file=True,
    )
    for extension in found:
        extension.optional = True
        extension.include_dirs.append(f"{folder}/c/referee")  # mypyc puts its headers here.
        if sys.platform == "linux":
            # Unswitching takes the test of a string's width out of the loops over its characters.
            flags = ["-fno-plt", "-funswitch-loops"]
            extension.extra_compile_args = [*extension.extra_compile_args, *flags]
    return found


# A fresh folder, so that nothing from an earlier build ends up in this one.
BUILD = tempfile.mkdtemp(prefix="referee-build-")
atexit.register(shutil.rmtree, BUILD, ignore_errors=True)
setup(
    packages=[*find_packages(include=["referee*"]), "referee.specs"],
    ext_modules=extensions(BUILD),
    cmdclass={"build_ext": BuildAllOrNone},
    options={"build": {"build_base": BUILD}, "build_ext": {"parallel": os.cpu_count()}},
)
