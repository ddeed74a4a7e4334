"""Runs the examples of the manual. A `text` block is the output of the block before it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
RUN_BY_CI = ("make ", "source ")
RUN_PAGES = [
    "README.md",
    *(f"docs/{name}.md" for name in ("output", "python", "allennlp", "viewer", "study")),
]


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", (ROOT / page).read_text("utf-8"), re.S | re.M)


def run_shell(code):
    script = "\n".join(line for line in code.splitlines() if not line.startswith(RUN_BY_CI))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    subprocess.run(command, env=os.environ | {"PATH": path}, check=True)


def as_csv(code):
    return code.replace("propositions.parquet", "propositions.csv")


@pytest.mark.parametrize("page", RUN_PAGES)
def test_a_pages_examples_run_and_print_what_it_shows(page, tmp_path, monkeypatch, capfd):
    (tmp_path / "docs").mkdir()
    shutil.copy(ROOT / "docs/articles.jsonl", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)
    names, printed, database = {}, None, duckdb.connect()
    for language, code in blocks(page):
        if language == "sh":
            if "--judged" in code:  # the reader's own step
                pd.read_csv("check.csv").assign(right="yes").to_csv("check.csv", index=False)
            run_shell(code)
        elif language == "python":
            exec(code, names)
        elif language == "sql" and code.startswith("CREATE"):
            database.execute(code)
        elif language == "sql":
            assert database.sql(code).fetchall() == database.sql(as_csv(code)).fetchall() != [], (
                code
            )
        elif language == "text":
            assert printed == code
        printed = capfd.readouterr().out
        assert "Empty DataFrame" not in printed
        assert "Series([]" not in printed
        if language == "python" and as_csv(code) != code:
            exec(as_csv(code), names)
            assert capfd.readouterr().out == printed
    assert printed is not None


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
