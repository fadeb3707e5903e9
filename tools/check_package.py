"""Try the product as a new user would: `make study` in a fresh copy, then each way to install.

With `--python 3.11 3.15`, install the wheel and the git URL on each of those instead, with the
newest dependencies that pip finds. That needs micromamba, and about 10 GB of disk.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import ventbook as vb
from support.experiments import open_data
from ventbook.kernel.domains import draw

ROOT = Path(__file__).resolve().parent.parent
# Nothing of this checkout or its environment may help the copy along.
CLEAN = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "VIRTUAL_ENV", "MAKEFLAGS")}


def run(*command: str | Path, cwd: Path, **env: str) -> str:
    print("$", *command, flush=True)
    return subprocess.run(
        command, cwd=cwd, env=CLEAN | env, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def copy_checkout(copy: Path) -> None:
    """Make a repository of the tracked files, edits included."""
    for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run("git", "init", "-q", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@localhost",
        "commit",
        "-qm",
        "Copy",
        cwd=copy,
    )


def studied(folder: Path) -> dict:
    for name in ("report.html", "cohort.parquet", "policy/policy.json"):
        assert (folder / name).stat().st_size, name
    return json.loads((folder / "results.json").read_text(encoding="utf-8"))


def main_jobs(ventbook: Path, folder: Path) -> dict:
    """An audit with its report, a shaped policy, and the commands that need torch and DuckDB."""
    folder.mkdir()
    # What a newer dependency is about to remove fails here, before it fails for a user.
    job = partial(run, ventbook, cwd=folder, PYTHONWARNINGS="error::FutureWarning")
    vb.simulate(300).filter(regex="^(?!behavior)").to_csv(folder / "ward.csv", index=False)
    draw("quadratic", 500).to_csv(folder / "doses.csv", index=False)
    assert vb.__version__ in job("--version")
    audit = ["audit", "ward.csv", "--cap", "3", "--out", "audit.html", "--json"]
    found = json.loads(job(*audit))
    assert (
        found["episodes"] == 300
        and found["verdict"] in (folder / "audit.html").read_text("utf-8").lower()
    )
    job("shape", "ward.csv", "--out", "shaped")
    assert (folder / "shaped/report.html").stat().st_size
    job("audit", "ward.csv", "--policy", "shaped/policy")
    job("kernel", "doses.csv", "--out", "kernel.html")
    if demo := open_data("mimic-iv-demo"):
        job("study", demo.resolve(), "--out", "demo")
        assert studied(folder / "demo")["audit"]["verdict"] == "unreliable"
    return {name: found[name] for name in ("verdict", "advantage")}


def on_pythons(versions: list[str], copy: Path, scratch: Path) -> None:
    run(sys.executable, "-m", "build", "--no-isolation", "--wheel", cwd=copy)
    [wheel] = copy.glob("dist/*.whl")
    for version in versions:
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            prefix, audits = Path(folder, "env"), []
            create = ["create", "-qy", "-p", prefix, "--override-channels", "-c", "conda-forge"]
            run("micromamba", *create, f"python={version}", "pip", cwd=scratch)
            pip = [prefix / "bin/python", "-m", "pip"]
            for number, source in enumerate((wheel, f"git+{copy.as_uri()}")):
                run(*pip, "install", "-q", "--no-cache-dir", source, cwd=scratch)
                audits.append(main_jobs(prefix / "bin/ventbook", Path(folder, str(number))))
                run(*pip, "uninstall", "-qy", "ventbook", cwd=scratch)
            assert audits[0] == audits[1], "the same seed must give the same result"
            installed = " ".join(run(*pip, "list", "--format=freeze", cwd=scratch).split())
            print(f"Python {version} passed: {audits[0]}, with {installed}", flush=True)


def from_scratch(copy: Path, scratch: Path) -> None:
    demo = open_data("mimic-iv-demo")
    run("make", "study", f"PYTHON={sys.executable}", cwd=copy)
    assert studied(copy / "out/study")["audit"]["episodes"] == 7281

    run(sys.executable, "-m", "build", "--no-isolation", cwd=copy)
    run(sys.executable, "-m", "twine", "check", "--strict", *copy.glob("dist/*"), cwd=copy)
    [wheel], [sdist] = copy.glob("dist/*.whl"), copy.glob("dist/*.tar.gz")
    tracked = run("git", "ls-files", "ventbook", cwd=copy).split()
    assert "ventbook/py.typed" in tracked

    tools, audits = copy / ".venv/bin", []
    assert "nbdev" not in run(tools / "pip", "list", cwd=scratch)
    for number, source in enumerate((wheel, sdist, f"git+{copy.as_uri()}")):
        run(tools / "pip", "install", "-q", "--no-deps", "--force-reinstall", source, cwd=scratch)
        where = run(
            tools / "python", "-c", "import ventbook; print(ventbook.__file__)", cwd=scratch
        )
        assert "site-packages" in where
        installed = Path(where.strip()).parent.parent
        assert all(
            (installed / name).read_bytes() == (copy / name).read_bytes() for name in tracked
        )
        run(
            tools / "ventbook", "study", "--patients", "100", "--out", f"small{number}", cwd=scratch
        )
        audits.append(studied(scratch / f"small{number}")["audit"])
        if demo and source == wheel:
            run(tools / "ventbook", "study", demo.resolve(), "--out", "demo", cwd=scratch)
            assert studied(scratch / "demo")["audit"]["verdict"] == "unreliable"
    assert audits[0] == audits[1] == audits[2], "the same seed must give the same result"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", nargs="+", metavar="VERSION")
    versions = parser.parse_args().python
    with tempfile.TemporaryDirectory() as folder:
        copy_checkout(copy := Path(folder, "copy"))
        if versions:
            on_pythons(versions, copy, Path(folder))
        else:
            from_scratch(copy, Path(folder))
