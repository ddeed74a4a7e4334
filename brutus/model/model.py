"""A trained labeler in memory."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec

from brutus.core.sentences import View
from brutus.model.lexicon import Lexicon
from brutus.model.maxent import Maxent

MODEL_FORMAT_VERSION = 3
NONVERBAL_RANKER = "nonverbal_ranker"  # the step that ranks the spans of nouns and adjectives


class Calibration(msgspec.Struct, frozen=True):
    """A line from the log-odds that the models give an argument to those of its being right."""

    slope: float = 1.0
    intercept: float = 0.0


class Description(msgspec.Struct, frozen=True):
    """What `model.json` says of a model, beside its format version, templates and files."""

    views: tuple[View, ...]
    features: tuple[str, ...]  # the groups that are switched on
    roles: tuple[str, ...]  # the labeler's classes
    relations: tuple[str, ...] = ()  # of the dependency scheme that it learnt
    calibration: Calibration = Calibration()
    data: tuple[str, ...] = ()  # what it was trained on
    scores: dict[str, float] = {}
    provenance: dict[str, object] = {}  # the record of each stage of the recipe that built it


@dataclass(frozen=True, eq=False)
class Model:
    description: Description
    lexicon: Lexicon
    steps: Mapping[str, Maxent]  # roleset, mapping, identifier, labeler; with a parser, rankers
    card: str = ""
    name: str = "unsaved"
    folder: Path | None = None  # always local: a remote model is fetched
    files: tuple[str, ...] = ()  # within the folder, `model.json` last
    fingerprint: str = ""  # of `model.json`, which holds every other file's checksum

    @cached_property
    def views(self) -> frozenset[View]:
        return frozenset(self.description.views)

    @property
    def roles(self) -> tuple[str, ...]:
        return self.description.roles

    @property
    def labels_nonverbal(self) -> bool:
        """Whether it labels nouns and adjectives, beside verbs."""
        return NONVERBAL_RANKER in self.steps

    @cached_property
    def parser_folder(self) -> Path | None:
        has_parser = any(name.startswith("parser/") for name in self.files)
        return self.folder / "parser" if self.folder and has_parser else None
