"""The files of raw prose that the recipe has models label, as sentences."""

import random
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

from brutus.core.documents import Document
from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.sources import read_uri
from brutus.text.splitting import split_document

_SENTENCES_OF_A_DOCUMENT = 6  # later ones mostly repeat its names


def read_sentences(path: Path) -> Iterator[list[str]]:
    for document in _documents(path):
        yield from document_sentences(document)


def sample_sentences(path: Path) -> Iterator[list[str]]:
    """The first few of each document, with the documents in a seeded random order."""
    documents = list(_documents(path))
    random.Random(path.name).shuffle(documents)
    for document in documents:
        yield from islice(document_sentences(document), _SENTENCES_OF_A_DOCUMENT)


def up_to(words: int | None, sentences: Iterator[list[str]]) -> Iterator[list[str]]:
    """The first sentences, until they have so many words."""
    count = 0
    for sentence in sentences:
        if words is not None and count >= words:
            return
        count += len(sentence)
        yield sentence


def _documents(path: Path) -> Iterator[Document]:
    settings = ReadSettings(input_format="lines") if path.suffix == ".txt" else ReadSettings()
    return (entry for entry in read_uri(str(path), settings) if isinstance(entry, Document))


def document_sentences(document: Document) -> Iterator[list[str]]:
    for split in split_document(document.text, document.sections):
        for first, last in pairwise(split.first_word.tolist()):
            yield split.forms[first:last]
