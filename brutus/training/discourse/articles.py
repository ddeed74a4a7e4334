"""News articles with labels for names and speakers, which are kept as offsets into their text."""

import json
import lzma
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from brutus.core.documents import Document
from brutus.core.errors import InputError
from brutus.discourse.view import Syntax, View, view_of
from brutus.model.folder import load_model
from brutus.pipeline.batches import batches
from brutus.pipeline.options import DEFAULTS
from brutus.pipeline.passages import Text, passages_of
from brutus.pipeline.stream import label_window
from brutus.text.language import is_foreign

LABELS_FORMAT_VERSION = 1
TRAINING_LABELS = Path(__file__).with_name("labels.jsonl")
_BATCH_CHARACTERS = 60_000


class Entity(NamedTuple):
    type: str
    names: tuple[str, ...]  # the fullest first

    def is_called(self, name: str) -> bool:
        return _plain(name) in map(_plain, self.names)


class Head(NamedTuple):
    kind: str  # name, pronoun or description
    entity: Entity | None  # None if the article has no name for it


@dataclass(frozen=True)
class Article:
    """Words are known by the offset of their first character. Other words were not judged."""

    document: Document
    heads: dict[int, Head]
    speakers: dict[int, int | None]  # for a verb, its speaker's head; None for the author


def read_articles(labels: Path, data: Path) -> dict[str, Article]:
    """By id."""
    rows = [json.loads(line) for line in labels.read_text("utf-8").splitlines()]
    texts = {name: _texts(data / name) for name in {row["file"] for row in rows}}
    return {
        row["id"]: _article(row, texts[row["file"]][row["id"]], labels, number)
        for number, row in enumerate(rows)
    }


def parse(documents: Iterable[Document]) -> Iterator[View]:
    """With the bundled model, a batch at a time. What is not English has no parse."""
    model, english = load_model("news"), (each for each in documents if not is_foreign(each.text))
    for some in batches(english, lambda document: len(document.text), _BATCH_CHARACTERS):
        text = Text([passage for document in some for passage in passages_of(document, False)])
        records, _, syntax = label_window(text, model, DEFAULTS)
        yield view_of(records, Syntax.concatenate(syntax), some)


def _texts(path: Path) -> dict[str, str]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as lines:
        return {row["id"]: row["text"] for row in map(json.loads, lines)}


def _article(row: dict[str, Any], text: str, labels: Path, number: int) -> Article:
    if row["format_version"] != LABELS_FORMAT_VERSION or row["length"] != len(text):
        cause = f"these labels are not for this release, or not for this copy of {row['file']}"
        raise InputError(str(labels), number + 1, cause)
    heads = {at: Head(kind, None) for kind, starts in row["unnamed"].items() for at in starts}
    for labelled in row["entities"]:
        entity = Entity(
            labelled["type"], tuple(text[start:end] for start, end in labelled["names"])
        )
        for kind, starts in labelled["heads"].items():
            heads |= dict.fromkeys(starts, Head(kind, entity))
    return Article(
        Document(source=row["file"], index=number, id=row["id"], text=text),
        heads,
        dict(row["speakers"]),
    )


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower().removeprefix("the ")))
