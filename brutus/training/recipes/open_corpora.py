"""The open corpora that the bundled models learn from, each in its publisher's layout."""

import logging
from dataclasses import dataclass
from pathlib import Path

from brutus.core.errors import InputError
from brutus.core.settings.training_jobs import ConvertSettings
from brutus.training.jobs.conversion import convert_treebank

_EWT = "propbank-release/data/google/ewt"
_SOURCES = {
    **{
        f"ewt-{split}": {"input": _EWT, "dependencies": f"UD_English-EWT/en_ewt-ud-{split}.conllu"}
        for split in ("train", "dev", "test")
    },
    "masc": {"input": "masc-trees", "propbank": "propbank-release/data/oanc"},
    "wordless": {"input": "wordless"},
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OpenCorpora:
    data: Path
    work: Path

    @property
    def frames(self) -> str:
        return self.path("propbank-frames/frames")

    def path(self, name: str) -> str:
        if not (self.data / name).exists():
            cause = "this is missing; docs/training.md lists the corpora and where to get them"
            raise InputError(str(self.data / name), None, cause)
        return str(self.data / name)

    def treebank(self, name: str) -> str:
        """The folder of a converted treebank, which is made the first time that it is asked for."""
        folder = self.work / "treebanks" / name
        if not (folder / "_SUCCESS").exists():
            paths = {flag: self.path(place) for flag, place in _SOURCES[name].items()}
            settings = ConvertSettings(output=str(folder), overwrite=True, **paths)  # type: ignore[arg-type]
            log.info("%s", convert_treebank(settings))
        return str(folder)
