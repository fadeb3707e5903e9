"""Lets the guides run their commands for real, in a scratch folder."""

import shlex
import tempfile
from collections.abc import Mapping
from contextlib import chdir, nullcontext, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

from ventbook.cli.main import main


class Terminal:
    """`aliases` maps a word in a command to the path that it stands for."""

    def __init__(self, aliases: Mapping[str, Path | None] | None = None) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self._scratch.name)
        self.aliases = {word: path and path.resolve() for word, path in (aliases or {}).items()}

    def __call__(
        self, command: str, status: int = 0, quiet: bool = False, warnings: bool = True
    ) -> None:
        """Run a command, and show its `warnings`, its error and, unless `quiet`, its output."""
        words = [self.aliases.get(word, word) for word in shlex.split(command)[1:]]
        if None in words:
            return  # it needs open data that is absent, which `open_data` has reported
        shown = redirect_stdout(StringIO()) if quiet else nullcontext()
        with chdir(self.folder), shown, redirect_stderr(StringIO()) as log:
            try:
                main(list(map(str, words)))
            except SystemExit as stop:
                assert stop.code == status, log.getvalue()
        for line in log.getvalue().splitlines():
            if line.startswith("Error") or (warnings and line.startswith("Warning")):
                print(line)
