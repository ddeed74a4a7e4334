"""Corpora that label words but have no trees: QANom's event nouns, and named entities."""

import csv
import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from brutus.formats.files import read_lines
from brutus.formats.parses.columns import read_blocks
from brutus.formats.parses.escapes import unescape_word
from brutus.parser.vocabulary import OUTSIDE
from brutus.text.spelling import plain
from brutus.text.splitting import split_document
from brutus.training.network.data.examples import NO, UNLABELLED, UNNAMED_OR_OTHER, YES, Example

_TYPES = {"PER": "person", "ORG": "organization", "LOC": "place", "MISC": "other"}
_MASC_TYPES = {"person": "person", "org": "organization", "location": "place"}
_KEPT_WITHOUT_NAMES = 0.15  # most of MASC's sentences name nothing


class _MascDocument(msgspec.Struct):
    text: str
    entities: list[tuple[int, int, str]]


def read_qanom(path: Path) -> Iterator[Example]:
    """Only nouns that are related to a verb were judged, so the others stay unlabelled."""
    judged: dict[str, dict[int, str]] = {}
    for row in csv.DictReader(read_lines(str(path))):
        label = YES if row["is_verbal"] == "True" else NO
        judged.setdefault(row["sentence"], {})[int(row["target_idx"])] = label
    for sentence, labels in judged.items():
        words = _words(sentence.split(" "))
        yield Example(words, {"nouns": tuple(labels.get(n, UNLABELLED) for n in range(len(words)))})


def read_entity_columns(path: Path, word_column: int) -> Iterator[Example]:
    """A word a line, with a tag such as `I-PER` or `B-PER` in the next column."""
    for _, block in read_blocks(read_lines(str(path))):
        rows = [line.split()[word_column:] for line in block if not line.startswith("# ")]
        tags = []
        for before, tag in pairwise([OUTSIDE, *(row[1] for row in rows)]):
            part = "I" if tag[0] == "I" and before[1:] == tag[1:] else "B"
            tags.append(tag if tag == OUTSIDE else f"{part}-{_TYPES[tag[2:]]}")
        if rows and rows[0][0] != "-DOCSTART-":
            yield Example(_words([row[0] for row in rows]), {"entity_tags": tuple(tags)})


def read_masc_entities(path: Path) -> Iterator[Example]:
    rng = random.Random(0)
    for line in read_lines(str(path)):
        document = msgspec.json.decode(line, type=_MascDocument)
        for split in split_document(document.text):
            tags = [UNNAMED_OR_OTHER if form[0].isupper() else OUTSIDE for form in split.forms]
            # Where names nest, the longest is written last, and wins.
            for start, end, kind in sorted(document.entities, key=lambda e: e[1] - e[0]):
                inside = np.flatnonzero((split.start < end) & (split.end > start)).tolist()
                for word in inside if kind in _MASC_TYPES else ():
                    tags[word] = f"{'I' if word > inside[0] else 'B'}-{_MASC_TYPES[kind]}"
            for first, last in pairwise(split.first_word.tolist()):
                own = tuple(tags[first:last])
                if any(tag[0] == "B" for tag in own) or rng.random() < _KEPT_WITHOUT_NAMES:
                    yield Example(tuple(split.forms[first:last]), {"entity_tags": own})


def _words(tokens: Sequence[str]) -> tuple[str, ...]:
    return tuple(plain(unescape_word(token)) for token in tokens)
