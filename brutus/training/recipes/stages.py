"""A recipe's stages. Each is built once for its settings and inputs, in a folder of its own."""

import logging
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

import brutus
from brutus.core.errors import BrutusError

_RECORD = "stage.json"  # written last, so it marks the stage as finished
_COMMITS = "commits.txt"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stage:
    """`build` fills the folder, where it finds whatever an interrupted attempt left.
    What it returns is recorded with the stage.

    The key covers the inputs and the earlier stages, but not the code: raise `revision` when a
    change to the code should have the stage built again.
    """

    work: Path
    name: str
    build: Callable[[Path], object]
    inputs: Mapping[str, object]  # settings, and the hashes of files
    needs: Sequence[Stage] = ()
    revision: int = 1

    @cached_property
    def key(self) -> str:
        described = self.name, self.revision, self.inputs, [stage.key for stage in self.needs]
        return sha256(msgspec.json.encode(described, order="sorted")).hexdigest()[:12]

    @property
    def _path(self) -> Path:
        return self.work / f"{self.name}-{self.key}"

    def folder(self) -> Path:
        """The finished stage's folder. This builds it, and what it needs, if need be."""
        if not (self._path / _RECORD).exists():
            for stage in self.needs:
                stage.folder()
            self._path.mkdir(parents=True, exist_ok=True)
            try:
                with FileLock(self.work / f"{self._path.name}.lock", blocking=False):
                    self._build()
            except Timeout:
                raise BrutusError(f"another process is building {self._path}") from None
        return self._path

    def provenance(self) -> dict[str, Any]:
        """The record of this stage and of all before it, by name."""
        earlier = {name: x for stage in self.needs for name, x in stage.provenance().items()}
        return earlier | {self.name: msgspec.json.decode((self.folder() / _RECORD).read_bytes())}

    def _build(self) -> None:
        log.info("building %s", self._path)
        began = time.process_time()
        with (self._path / _COMMITS).open("a") as commits:
            print(_commit(), file=commits)
        report = self.build(self._path)
        record = {
            "key": self.key,
            "revision": self.revision,
            "inputs": self.inputs,
            "needs": [stage.name for stage in self.needs],
            "commits": list(dict.fromkeys((self._path / _COMMITS).read_text().splitlines())),
            "report": report,
        }
        unfinished = self._path / f"{_RECORD}.unfinished"
        unfinished.write_bytes(msgspec.json.format(msgspec.json.encode(record)))
        unfinished.replace(self._path / _RECORD)
        seconds = time.process_time() - began
        log.info("built %s in %.0f s of CPU time: %s", self.name, seconds, report or "done")


@cache
def content_hash(path: Path) -> str:
    """The SHA-256 of a file, or of a folder's files and their names, wherever the folder is."""
    if path.is_file():
        with path.open("rb") as stream:
            return file_digest(stream, "sha256").hexdigest()
    names = sorted(file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file())
    listing = [(n, content_hash(path / n)) for n in names if "/." not in f"/{n}"]
    return sha256(msgspec.json.encode(listing)).hexdigest()


def _commit() -> str:
    """The commit of the running code, or the release where there is no checkout."""
    root = Path(brutus.__file__).parents[1]
    if not (root / ".git").exists():
        return f"release {brutus.__version__}"
    command = [
        "git",
        "-C",
        str(root),
        "describe",
        "--always",
        "--dirty",
        "--abbrev=40",
        "--exclude=*",
    ]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
