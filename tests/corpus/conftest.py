"""A labeler with no linguistics, so that these tests are about the ledger alone."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pytest

from brutus.core.documents import Document, NoParse, Reject
from brutus.core.hashes import doc_hash
from brutus.core.records import RECORD
from brutus.corpus import models
from brutus.pipeline.labelled import Labelled
from tests.corpus.folders import Job


@dataclass
class Model:
    name: str
    folder: Path
    fingerprint: str
    content: str
    files = ("model.json",)


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


@pytest.fixture
def failing_texts():
    """The texts on which the labeler has a bug."""
    return set()


@pytest.fixture(autouse=True)
def labelled_texts(monkeypatch, tmp_path, failing_texts):
    """Every text that reached the labeler. A model is a model.json, whose text is in each row."""
    bundled, texts = tmp_path / "bundled", []
    for name in models.BUNDLED_NAMES:
        (bundled / name).mkdir(parents=True)
        (bundled / name / "model.json").write_text(name)

    def load_model(name):
        folder = bundled / name if name in models.BUNDLED_NAMES else Path(name)
        content = (folder / "model.json").read_text()
        fingerprint = hashlib.sha256(content.encode()).hexdigest()
        return Model(name, folder, fingerprint, content)

    def label_entries(entries, model, options):
        for entry in entries:
            rows = []
            if isinstance(entry, Document):
                texts.append(entry.text)
                if entry.text in failing_texts:
                    entry = Reject(entry.source, entry.index, entry.line, "a bug", lasting=False)
            if isinstance(entry, Document) and entry.text.strip():
                key = {"source": entry.source, "doc_index": entry.index, "text": entry.text}
                key |= {"doc_id": entry.id, "doc_hash": doc_hash(entry.text), "sentence": 0}
                key |= {"date": entry.date, "meta": list(entry.meta.items())}
                status = "foreign" if entry.text.startswith("¡") else model.content
                tokens = [{"text": word} for word in entry.text.split()]
                rows = [key | {"tokens": tokens, "status": status, "propositions": []}]
            rejects = (entry,) if isinstance(entry, Reject) else ()
            words = sum(len(row["tokens"]) for row in rows)
            records = pa.RecordBatch.from_pylist(rows, RECORD)
            yield Labelled(records, len(rows), rejects, isinstance(entry, NoParse), words)

    models._load.cache_clear()
    monkeypatch.setattr(models, "BUNDLED", bundled)
    monkeypatch.setattr(models, "load_model", load_model)
    monkeypatch.setattr(models, "label_entries", label_entries)
    return texts
