"""The open corpora that the bundled models learn from, each in its publisher's layout."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

from brutus.core.errors import InputError
from brutus.core.sentences import Sentence
from brutus.core.settings.training_jobs import ConvertSettings
from brutus.formats.propbank.frames import Roleset, read_all_frames
from brutus.formats.propbank.gold_conll import format_gold_conll
from brutus.formats.treebank.converted import read_treebank
from brutus.parser.inputs import is_parsable
from brutus.training.jobs.conversion import convert_treebank
from brutus.training.maxent.parser_model import split_fold
from brutus.training.recipes.newswire import newswire_sentences
from brutus.training.recipes.stages import Stage, content_hash

FRAMES = "propbank-frames/frames"
_EWT = "propbank-release/data/google/ewt"
_WSJ = "propbank-release/data/ontonotes/nw/wsj"
_PENN_SAMPLE = "nltk_data/corpora/treebank/combined"
_TREEBANKS = {
    **{
        f"ewt-{split}": {"input": _EWT, "dependencies": f"UD_English-EWT/en_ewt-ud-{split}.conllu"}
        for split in ("train", "dev", "test")
    },
    "masc": {"input": "masc-trees", "propbank": "propbank-release/data/oanc"},
    "wordless": {"input": "wordless"},
}


log = logging.getLogger(__name__)


def in_halves[Item](ewt: list[Item], masc: list[Item]) -> tuple[list[Item], list[Item]]:
    first, last = split_fold(ewt, 1, 2)
    return first, last + masc


@dataclass(frozen=True)
class OpenCorpora:
    data: Path
    work: Path

    def path(self, name: str) -> Path:
        path = self.data / name
        if name == _PENN_SAMPLE and not path.exists() and "NLTK_DATA" in os.environ:
            path = Path(os.environ["NLTK_DATA"], name.removeprefix("nltk_data/"))
        if not path.exists():
            cause = "this is missing; docs/recipe.md lists the corpora and where to get them"
            raise InputError(str(path), None, cause)
        return path

    def hashes(self, *names: str) -> dict[str, str]:
        return {name: content_hash(self.path(name)) for name in names}

    def treebank(self, name: str) -> Stage:
        """A stage that `sentences` reads: a converted treebank, or the set `newswire`."""
        if name == "newswire":
            return Stage(self.work, name, self._build_newswire, self.hashes(_WSJ, _PENN_SAMPLE))

        def convert(folder: Path) -> None:
            paths = {flag: str(self.path(place)) for flag, place in _TREEBANKS[name].items()}
            settings = ConvertSettings(output=str(folder / "treebank"), overwrite=True, **paths)  # type: ignore[arg-type]
            log.info("%s", convert_treebank(settings))

        return Stage(self.work, name, convert, self.hashes(*_TREEBANKS[name].values()))

    def sentences(self, name: str, auxiliaries: bool = False) -> list[Sentence]:
        folder = self.treebank(name).folder() / "treebank"
        return list(read_treebank(str(folder), auxiliaries=auxiliaries))

    def halves(self) -> tuple[list[Sentence], list[Sentence]]:
        """Half of EWT's training split; and the rest with MASC, to be parsed as unseen text."""
        ewt, masc = (self.sentences(name, auxiliaries=True) for name in ("ewt-train", "masc"))
        return in_halves([sentence for sentence in ewt if is_parsable(sentence.words)], masc)

    def frames(self, examples: bool = False) -> list[Roleset]:
        return list(read_all_frames(str(self.path(FRAMES)), examples))

    def _build_newswire(self, folder: Path) -> None:
        sentences = newswire_sentences(self.path(_WSJ), self.path(_PENN_SAMPLE))
        (folder / "treebank").mkdir(exist_ok=True)
        text = "".join(map(format_gold_conll, sentences))
        (folder / "treebank" / "newswire.gold_conll").write_text(text, encoding="utf-8")
