"""Named entities from a spaCy pipeline, for examples whose corpus marks none."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import msgspec
import spacy
from spacy.tokens import Doc, Span

from brutus.core.errors import SettingsError
from brutus.parser.vocabulary import OUTSIDE
from brutus.training.network.data.examples import Example
from brutus.training.network.hardware import autocast

_TYPES = {
    "PERSON": "person",
    "ORG": "organization",
    **dict.fromkeys(("GPE", "LOC", "FAC"), "place"),
    **dict.fromkeys(("NORP", "LANGUAGE", "EVENT", "LAW", "PRODUCT", "WORK_OF_ART"), "other"),
}
# Its tagger and parser have learnt the Wall Street Journal's trees, so they are never run.
_UNUSED = ("tagger", "parser", "attribute_ruler", "lemmatizer")
_JOINS_LEFT = re.compile(r"[-,.;:?!%)]|n't|'[a-z]*")
_JOINS_RIGHT = frozenset("-($")
_KEPT_WITHOUT_CAPITALS = 0.2
_BATCH_SENTENCES = 32


def pipeline_folder(name: str) -> Path:
    """Where the pipeline's files are, given the name of its package or its folder."""
    if spacy.util.is_package(name):
        package = spacy.util.get_package_path(name)
        return package / f"{name}-{spacy.util.get_model_meta(package)['version']}"
    if not Path(name, "meta.json").exists():
        raise SettingsError(
            f"the spaCy pipeline {name} is missing: run `python -m spacy download {name}`, or "
            "give its folder as `entity_teacher`"
        )
    return Path(name)


class EntityTeacher:
    def __init__(self, name: str) -> None:
        self._pipeline = spacy.load(name, exclude=_UNUSED)

    def tags(self, sentences: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
        order = sorted(range(len(sentences)), key=lambda at: len(sentences[at]))  # less padding
        documents = (Doc(self._pipeline.vocab, *_spaced(sentences[at])) for at in order)
        with autocast():
            labelled = self._pipeline.pipe(documents, batch_size=_BATCH_SENTENCES)
            tags = dict(zip(order, map(_tags, labelled), strict=True))
        return [tags[at] for at in range(len(sentences))]

    def label(self, examples: Sequence[Example]) -> Iterator[Example]:
        """Every example, with entity tags if `_may_name` picks it."""
        rng = random.Random(0)
        picked = [at for at, example in enumerate(examples) if _may_name(example.words, rng)]
        tags = dict(zip(picked, self.tags([examples[at].words for at in picked]), strict=True))
        for at, example in enumerate(examples):
            labels = example.labels | ({"entity_tags": tags[at]} if at in tags else {})
            yield msgspec.structs.replace(example, labels=labels)


def _may_name(words: Sequence[str], rng: random.Random) -> bool:
    """Most sentences with no capital after their first word name nothing, and are passed over."""
    has_capital = any(word[0].isupper() and word != "I" for word in words[1:])
    return has_capital or rng.random() < _KEPT_WITHOUT_CAPITALS


def _spaced(words: Sequence[str]) -> tuple[list[str], list[bool]]:
    joined = (a in _JOINS_RIGHT or _JOINS_LEFT.fullmatch(b) for a, b in pairwise([*words, "."]))
    return list(words), [not is_joined for is_joined in joined]


def names_of(document: Doc) -> Iterator[tuple[Span, str]]:
    """With their types. spaCy takes an article and a possessive for part of a name."""
    for entity in document.ents:
        start = entity.start + (entity[0].lower_ == "the")
        end = entity.end - (entity[-1].lower_ in ("'s", "'", "’s", "’"))
        if entity.label_ in _TYPES and start < end:
            yield document[start:end], _TYPES[entity.label_]


def _tags(document: Doc) -> tuple[str, ...]:
    tags = [OUTSIDE] * len(document)
    for name, kind in names_of(document):
        tags[name.start : name.end] = [f"B-{kind}", *[f"I-{kind}"] * (len(name) - 1)]
    return tuple(tags)
