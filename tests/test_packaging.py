"""What `pip install` is told, checked against what the package needs and holds."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = [line for extra in PROJECT["optional-dependencies"].values() for line in extra]
DECLARED = {
    canonicalize_name(r.name): r for r in map(Requirement, PROJECT["dependencies"] + EXTRAS)
}
NUMBERED_BY_DATE = {"regex"}
PINNED_BY_ANOTHER = {"botocore", "llvmlite", "py4j"}  # boto3, numba, pyspark


def imported_packages():
    for file in (ROOT / "brutus").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_every_installed_package_that_we_import_is_declared():
    providers, allowed = packages_distributions(), DECLARED.keys() | PINNED_BY_ANOTHER
    ours = (set(imported_packages()) - sys.stdlib_module_names - {"brutus"}) & providers.keys()
    assert "numpy" in ours
    assert [
        name for name in ours if allowed.isdisjoint(map(canonicalize_name, providers[name]))
    ] == []


def test_every_dependency_has_a_lower_bound_and_a_cap():
    for name, requirement in DECLARED.items():
        operators = {specifier.operator for specifier in requirement.specifier}
        assert ">=" in operators and ("<" in operators or name in NUMBERED_BY_DATE), name


def test_every_dependency_is_pinned_within_its_bounds():
    pins = [Requirement(line) for line in (ROOT / "constraints.txt").read_text().splitlines()]
    assert DECLARED.keys() - {pin.name for pin in pins} == {"torch"}  # its version varies by build
    for pin in pins:
        [version] = pin.specifier
        assert pin.name not in DECLARED or version.version in DECLARED[pin.name].specifier, pin


def test_each_licence_of_the_package_has_its_text():
    texts = {file.stem for file in ROOT.glob("LICENSES/*")}
    assert set(PROJECT["license"].split(" AND ")) == {"MIT"} | texts
    for card in ROOT.glob("brutus/model/bundled/*/README.md"):
        text = " ".join(card.read_text("utf-8").split())
        assert "CC BY-SA 4.0" in text and "Wall Street Journal" in text, card
        assert "Apache 2.0" in text or not (card.parent / "parser").exists(), card
