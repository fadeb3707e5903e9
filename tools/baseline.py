"""Run release 0.1.0 beside today's code, so that a benchmark can time both on one machine."""

import os
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

RELEASED = "e19726d"  # the commit of 0.1.0
ROOT = Path(__file__).resolve().parent.parent


@contextmanager
def released_env() -> Iterator[dict[str, str]]:
    """An environment for subprocesses in which `import ventbook` gives 0.1.0, from git's history."""
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "released.zip")
        command = ["git", "-C", str(ROOT), "archive", "-o", str(archive), RELEASED, "ventbook"]
        try:
            subprocess.run(command, check=True, capture_output=True)
        except (OSError, subprocess.CalledProcessError):
            raise SystemExit(
                f"This benchmark also times commit {RELEASED}, which git cannot find here. "
                "Run it in a full clone, or after `git fetch --unshallow`."
            ) from None
        with zipfile.ZipFile(archive) as files:
            files.extractall(folder)
        # Without the second variable, `python -c` would put a checkout that it runs in first.
        yield os.environ | {"PYTHONPATH": folder, "PYTHONSAFEPATH": "1"}
