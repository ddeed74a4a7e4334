import re
import shlex
import shutil
from pathlib import Path

from brutus.cli.main import main

DOCS = Path(__file__).parents[2] / "docs"


def test_the_worked_study_runs_from_articles_to_a_precision(tmp_path, monkeypatch, capsys):
    (tmp_path / "docs").mkdir()
    shutil.copy(DOCS / "articles.jsonl", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)
    page = (DOCS / "study.md").read_text("utf-8")
    *steps, scoring = map(shlex.split, re.findall(r"^```sh\nbrutus (.*)\n```", page, re.M))
    assert [main(step) for step in steps] == [0, 0, 0]
    sheet = Path("check.csv")
    assert "[[accused]]" in sheet.read_text("utf-8")
    sheet.write_bytes(sheet.read_bytes().replace(b"\n,", b"\nyes,"))
    assert main(scoring) == 0
    assert re.search(r"100\.0% .* year 2024", capsys.readouterr().out)
