"""The output folder's own copies of its models, which are also how executors get them."""

import dataclasses
import functools
import os
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path

from msgspec.structs import replace

from brutus import storage
from brutus.core.documents import Document, Entry
from brutus.core.errors import ModelError
from brutus.corpus.ledger import Ledger, working_name
from brutus.corpus.state import Head, ModelCopy, Spec
from brutus.model.folder import BUNDLED, BUNDLED_NAMES, load_model
from brutus.model.model import Model
from brutus.pipeline.labelled import Labelled
from brutus.pipeline.options import Options
from brutus.pipeline.stream import default_model, label_entries


def requested_models(name: str | None) -> tuple[ModelCopy, ...]:
    """The named model, or with no name each bundled one, since any kind of input may come."""
    names = [name] if name else [name for name in BUNDLED_NAMES if (BUNDLED / name).is_dir()]
    return tuple(ModelCopy(name, load_model(name).fingerprint) for name in names)


@contextmanager
def copied_models(ledger: Ledger, head: Head, spec: Spec) -> Iterator[Spec]:
    """The spec with a copy of each model in the folder. If the block fails, new copies go again."""
    new = [replace(copy, file=working_name(head, "model")) for copy in spec.models if not copy.file]
    try:
        for copy in new:
            _store(load_model(copy.name), ledger.uri(copy.file))
        yield replace(spec, models=tuple(new)) if new else spec
    except BaseException:
        with suppress(storage.StorageError):
            storage.delete(ledger.uri(copy.file) for copy in new)
        raise


def _store(model: Model, uri: str) -> None:
    """As one archive, so that no reader of the folder takes a model's files for data."""
    with storage.open_write(uri) as stream, zipfile.ZipFile(stream, "w") as archive:
        for file in model.files:
            archive.writestr(file, Path(str(model.folder), file).read_bytes())


def label_by_spec(
    ledger: Ledger, spec: Spec, entries: Iterable[Entry]
) -> Iterator[tuple[str | None, Labelled]]:
    """The labelled entries, with the name of the model that took them."""
    by_name = {copy.name: copy for copy in spec.models}
    current, options = None, Options(spec.reading.presplit, spec.reading.predicates)

    def choose(entry: Entry) -> ModelCopy | None:
        nonlocal current
        if isinstance(entry, Document):
            current = by_name.get(default_model(entry), spec.models[0])
        return current

    for copy, run in groupby(entries, choose):
        name, model = (copy.name, _load(ledger, copy)) if copy else (None, None)
        for labelled in label_entries(run, model, options):
            yield name, labelled


@functools.cache  # unpacked once, as Spark reuses its workers
def _load(ledger: Ledger, copy: ModelCopy) -> Model:
    model = load_model(_unpack(ledger.uri(copy.file)) if copy.file else copy.name)
    if model.fingerprint != copy.fingerprint:
        raise ModelError(f"{ledger.uri(copy.file)}: this is not the model that was copied here")
    return dataclasses.replace(model, name=copy.name)  # for messages


def _unpack(uri: str) -> Path:
    folder = tempfile.mkdtemp(dir=_scratch().name)
    try:
        with storage.open_read(uri) as stream, zipfile.ZipFile(stream) as archive:
            archive.extractall(folder)
    except (zipfile.BadZipFile, storage.MissingFileError) as error:
        raise ModelError(
            f"{uri}: the folder's copy of its model is missing or damaged; "
            "restore it, or start afresh with --overwrite"
        ) from error
    return Path(folder)


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    # Spark kills its workers before they can tidy up, but it does empty its own folders.
    spark_folder = os.environ.get("SPARK_LOCAL_DIRS", "").split(",")[0]
    usable = spark_folder if spark_folder and Path(spark_folder).is_dir() else None
    return tempfile.TemporaryDirectory(prefix="brutus-", dir=usable)
