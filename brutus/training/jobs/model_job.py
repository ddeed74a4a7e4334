"""From folders of feature records to a model folder."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from brutus import storage
from brutus.core.errors import InputError, SettingsError
from brutus.core.settings.training_jobs import TrainSettings
from brutus.formats.propbank.frames import read_all_frames
from brutus.formats.treebank.files import list_with_suffix
from brutus.formats.treebank.job_folder import read_manifest
from brutus.model.folder import LEXICON, MANIFEST, load_model, save_model, save_with_parser
from brutus.model.model import Model
from brutus.pipeline.parsing import parser_folder_of
from brutus.training.maxent.engines import Engine, fit_on_driver
from brutus.training.maxent.fitting import fit_model


def train_model(settings: TrainSettings, engine: Engine = fit_on_driver) -> str:
    """Fit and save a model, and say what it was fitted to."""
    check_output(storage.normalize(settings.output), settings.overwrite)
    records, sources = read_feature_records(settings.input)
    parsing = _parsing_model(settings, records)
    frames = list(read_all_frames(settings.frames)) if settings.frames else []
    model = fit_model(records, settings, engine, frames=frames, data=sources)
    if parsing:
        # Records cannot fit a span ranker, and the parser's own knows how far to trust its scores.
        model = replace(model, steps={**model.steps, "ranker": parsing.steps["ranker"]})
        save_with_parser(model, parser_folder_of(parsing), settings.output)
        return f"{settings.output}: fitted to {records.num_rows:,} verbs; it labels raw text"
    save_model(model, settings.output)
    views = ", ".join(sorted(model.views))
    return f"{settings.output}: fitted to {records.num_rows:,} verbs; the model needs: {views}"


def _parsing_model(settings: TrainSettings, records: pa.Table) -> Model | None:
    if settings.parser:
        parser_folder_of(model := load_model(settings.parser))
        if "ranker" not in model.steps:
            raise SettingsError(
                f"--parser {settings.parser} has no span ranker: name the model that its parser "
                "came from, such as news"
            )
        return model
    if "encoder" in settings.features and len(pc.list_flatten(records["measure_names"])):
        raise SettingsError(
            "these records hold an encoder's scores, which the model will need when it labels: "
            "give --parser as you gave it to extract_features.py"
        )
    return None


def read_feature_records(uri: str) -> tuple[pa.Table, list[str]]:
    """The records of every finished folder under `uri`, and the treebanks that they came from."""
    files = list_with_suffix(uri, ".parquet")
    sources: list[str] = []
    for folder in dict.fromkeys(file.uri.rpartition("/")[0] for file in files):
        if not (manifest := read_manifest(folder, "feature records")):
            raise InputError(folder, None, "these are no feature records; run extract_features.py")
        sources += manifest.sources
    return pa.concat_tables(map(_read_part, files)), list(dict.fromkeys(sources))


def _read_part(file: storage.File) -> pa.Table:
    try:
        return pq.read_table(pa.BufferReader(storage.read_bytes(file.uri)))
    except (pa.ArrowInvalid, OSError) as error:
        cause = f"the Parquet file is damaged ({error}); run extract_features.py again"
        raise InputError(file.uri, None, cause) from error


def check_output(folder: str, overwrite: bool) -> None:
    """Before the fit, which is slow."""
    if storage.stat(storage.join(folder, MANIFEST)):
        if not overwrite:
            raise SettingsError(f"{folder} holds a model; add --overwrite to replace it")
    elif storage.stat(storage.join(folder, LEXICON)):
        return  # a run was killed while it saved the model, which begins with this file
    elif storage.stat(folder) or storage.list_folder(folder, hidden=False):
        raise SettingsError(f"{folder} holds other files; give a new or empty folder as --output")
