"""From converted treebanks to a folder of feature records."""

from collections.abc import Iterator, Sequence
from functools import partial

import pyarrow.parquet as pq

from brutus import storage
from brutus.core.documents import NoParse
from brutus.core.errors import InputError
from brutus.core.jobs import Cluster
from brutus.core.sentences import Sentence
from brutus.core.settings.training_jobs import ExtractSettings
from brutus.features.records import feature_table, in_runs
from brutus.formats.treebank.converted import Part, list_parts, read_part
from brutus.model.folder import load_model
from brutus.parser.inputs import is_parsable
from brutus.pipeline.parsing import parser_of
from brutus.training.jobs.shards import REJECTED, Report, Shard, publish, run_shards
from brutus.training.maxent.parsed_records import (
    ParsedRun,
    parse_held_out,
    parsed_records,
)


def extract_features(settings: ExtractSettings, cluster: Cluster | None = None) -> Report:
    parts = list_parts(settings.input, settings.trees, settings.dependencies)
    files = [part.file for part in parts]
    if settings.parser:
        parser_of(load_model(settings.parser))  # refused before any work
    work = partial(_extract_shard, parts, settings.parser)
    report = run_shards(work, files, settings, "feature records", cluster)
    folders = dict.fromkeys(file.uri.split("/")[-2] for file in files)
    publish(report, settings, "feature records", folders)
    return report


def _extract_shard(parts: Sequence[Part], parser: str | None, shard: Shard) -> Report:
    report = Report()
    sentences = (s for part in parts[shard.files] for s in _usable(part, shard, report, parser))
    records = parsed_records(_parsed(sentences, parser)) if parser else feature_table(sentences)
    if records.num_rows:
        with storage.open_write(f"{shard.stem}.parquet") as stream:
            pq.write_table(records, stream, compression="zstd")
    return report


def _parsed(sentences: Iterator[Sentence], model: str) -> Iterator[ParsedRun]:
    for some in in_runs(sentences):
        yield from parse_held_out(parser_of(load_model(model)), some, len(some))


def _usable(part: Part, shard: Shard, report: Report, parser: str | None) -> Iterator[Sentence]:
    for item in shard.take(read_part(part)):
        if isinstance(item, InputError):
            report.note(REJECTED, item)
        elif isinstance(item, NoParse) or not (parser or item.derivation):
            report.outcomes["skipped: no derivation"] += 1
        elif item.propositions is None:
            report.outcomes["skipped: no gold roles"] += 1
        elif parser and not is_parsable(item.words):
            report.outcomes["skipped: no words, or too many to parse"] += 1
        else:
            report.outcomes["extracted"] += 1
            yield item
