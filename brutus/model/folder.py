"""A model as a folder: `model.json`, a lexicon, a card and arrays, with nothing to unpickle."""

import atexit
import io
import os
import shutil
import tempfile
from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from pathlib import Path, PurePosixPath
from types import MappingProxyType

import msgspec
import numpy as np

from brutus import storage
from brutus.core.errors import ModelError
from brutus.core.versions import check_version
from brutus.model.lexicon import Lexicon
from brutus.model.maxent import Maxent
from brutus.model.model import MODEL_FORMAT_VERSION, Description, Model

BUNDLED = Path(__file__).parent / "bundled"
BUNDLED_NAMES = ("ccg", "news")
MANIFEST, LEXICON, CARD = "model.json", "lexicon.json", "README.md"
_STEPS = ("roleset", "mapping", "identifier", "labeler")
_RENAMED = {"chooser": "ranker"}  # as formats 1 and 2 call it
_REMEDY = "Copy or train the model again"


class _Versioned(msgspec.Struct):
    format_version: int


class _Inputs(msgspec.Struct):
    templates: tuple[str, ...]
    measures: tuple[str, ...]


class _Manifest(_Versioned):
    model: Description
    steps: dict[str, _Inputs]
    files: dict[str, str]  # each one's SHA-256


def save_model(
    model: Model, uri: storage.Location, extra: Mapping[str, bytes] = MappingProxyType({})
) -> None:
    """Write the model, with any `extra` files such as a parser's. `model.json` comes last."""
    files = {LEXICON: msgspec.json.encode(model.lexicon), CARD: model.card.encode(), **extra}
    for name, step in model.steps.items():
        files[f"{name}.keys.npy"] = _array_bytes(step.index.keys)
        files[f"{name}.weights.npy"] = _array_bytes(step.weights.astype(np.float16))
    manifest = _Manifest(
        MODEL_FORMAT_VERSION,
        model.description,
        {
            name: _Inputs(step.templates, step.measures)
            for name, step in sorted(model.steps.items())
        },
        {name: sha256(content).hexdigest() for name, content in sorted(files.items())},
    )
    files[MANIFEST] = msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"
    for name, content in files.items():
        storage.write_bytes(storage.join(uri, name), content)


def save_with_parser(model: Model, parser_folder: Path, uri: storage.Location) -> None:
    files = {f"parser/{file.name}": file.read_bytes() for file in sorted(parser_folder.iterdir())}
    save_model(model, uri, files)


def load_model(name_or_uri: str | os.PathLike[str]) -> Model:
    """A bundled model by its name, or the model in a folder, local or on S3.

    A process keeps the models that it has loaded, and loads one again only if it has changed.
    """
    name = os.fspath(name_or_uri)
    uri = storage.normalize(BUNDLED / name if name_or_uri in BUNDLED_NAMES else name)
    if storage.stat(storage.join(uri, MANIFEST)) is None:
        raise ModelError(
            f"model {name}: there is no {MANIFEST} in {uri}. Give a model's folder, or the name of "
            f"a bundled model: {', '.join(BUNDLED_NAMES)}"
        )
    return _load(name, uri, storage.read_bytes(storage.join(uri, MANIFEST)))


@lru_cache(maxsize=4)
def _load(name: str, uri: str, manifest_bytes: bytes) -> Model:
    try:
        manifest = _read_manifest(name, manifest_bytes)
        files = {file: _read_checked(uri, file, sha) for file, sha in manifest.files.items()}
        files[MANIFEST] = manifest_bytes
        return Model(
            manifest.model,
            msgspec.json.decode(files[LEXICON], type=Lexicon),
            {
                _RENAMED.get(step, step): _read_step(step, manifest, files)
                for step in {*_STEPS, *manifest.steps}
            },
            files[CARD].decode(),
            name,
            _fetched(files) if "://" in uri else Path(uri),
            tuple(files),
            sha256(manifest_bytes).hexdigest(),
        )
    except KeyError as error:
        raise ModelError(f"model {name} is damaged: {MANIFEST} lacks {error}. {_REMEDY}") from error
    except ValueError as error:
        raise ModelError(f"model {name} is damaged: {error}. {_REMEDY}") from error


def _read_manifest(name: str, content: bytes) -> _Manifest:
    try:
        version = msgspec.json.decode(content, type=_Versioned).format_version
        check_version(f"model {name}", version, MODEL_FORMAT_VERSION)
        return msgspec.json.decode(content, type=_Manifest)
    except msgspec.DecodeError as error:
        raise ValueError(f"{MANIFEST}: {error}") from error


def _read_checked(uri: str, file: str, checksum: str) -> bytes:
    if PurePosixPath(file).is_absolute() or ".." in PurePosixPath(file).parts:
        raise ValueError(f"{MANIFEST} names {file}, which is outside the folder")
    try:
        content = storage.read_bytes(storage.join(uri, file))
    except storage.MissingFileError as error:
        raise ValueError(f"{file} is missing") from error
    if sha256(content).hexdigest() != checksum:
        raise ValueError(f"{file} does not match its checksum")
    return content


def _read_step(step: str, manifest: _Manifest, files: Mapping[str, bytes]) -> Maxent:
    keys, weights = (
        np.load(io.BytesIO(files[f"{step}.{part}.npy"])) for part in ("keys", "weights")
    )
    inputs = manifest.steps[step]
    classes = len(manifest.model.roles) if step == "labeler" else 1
    if weights.shape != (len(keys) + len(inputs.measures), classes):
        raise ValueError(f"{MANIFEST} does not describe {step}.weights.npy")
    return Maxent(inputs.templates, inputs.measures, keys, weights.astype(np.float32))


def _array_bytes(array: np.ndarray) -> bytes:
    stream = io.BytesIO()
    np.save(stream, np.ascontiguousarray(array), allow_pickle=False)
    return stream.getvalue()


def _fetched(files: Mapping[str, bytes]) -> Path:
    """A local copy that lasts as long as this process."""
    folder = Path(tempfile.mkdtemp(prefix="brutus-model-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name, content in files.items():
        storage.write_bytes(folder / name, content)
    return folder
