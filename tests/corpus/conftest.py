"""A labeler with no linguistics, so that these tests are about the ledger alone."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pytest

from brutus.core.documents import Document, NoParse, Reject
from brutus.core.records import RECORD
from brutus.corpus import models
from brutus.pipeline.labelled import Labelled


@dataclass
class Model:
    name: str
    folder: Path
    fingerprint: str
    content: str


@pytest.fixture(autouse=True)
def labelled_texts(monkeypatch, tmp_path):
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

    def label_entries(entries, model, presplit):
        for entry in entries:
            rows = []
            if isinstance(entry, Document):
                texts.append(entry.text)
                key = {"source": entry.source, "doc_index": entry.index, "text": entry.text}
                tokens = [{"text": word} for word in entry.text.split()]
                rows = [key | {"tokens": tokens, "status": model.content, "propositions": []}]
            rejects = (entry,) if isinstance(entry, Reject) else ()
            words = sum(len(row["tokens"]) for row in rows)
            records = pa.RecordBatch.from_pylist(rows, RECORD)
            yield Labelled(records, len(rows), rejects, isinstance(entry, NoParse), words)

    monkeypatch.setattr(models, "BUNDLED", bundled)
    monkeypatch.setattr(models, "_loaded", {})
    monkeypatch.setattr(models, "load_model", load_model)
    monkeypatch.setattr(models, "model_files", lambda model: ["model.json"])
    monkeypatch.setattr(models, "label_entries", label_entries)
    return texts
