"""One measurement for speed.py, in a process of its own so that no cache is warm from another.

    python benchmarks/probe.py NAME FOLDER [ARGUMENT]

Prints its figures as a line of JSON.
"""

import json
import os
import resource
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.sources import read_uri
from brutus.formats.output.records import write_parquet
from brutus.model.folder import load_model
from brutus.pipeline import stream
from brutus.pipeline.labelled import Labelled

Figures = dict[str, float]


def _entries(path: Path) -> Iterator[Any]:
    return read_uri(str(path), ReadSettings())


def _whole(batches: Iterator[Labelled]) -> Iterator[Labelled]:
    for batch in batches:
        if batch.rejects:
            sys.exit(f"the figures would be wrong, as a document was rejected: {batch.rejects[0]}")
        yield batch


def _seconds(work: Callable[[], object]) -> float:
    begun = time.perf_counter()
    work()
    return time.perf_counter() - begun


def _store(batches: Iterator[Labelled], path: Path) -> Figures:
    counts = []

    def noted() -> Iterator[Any]:
        for batch in _whole(batches):
            counts.append(batch.words)
            yield batch.records

    with path.open("wb") as file:
        seconds = _seconds(lambda: write_parquet(noted(), file))
    return {"words": sum(counts), "rate": sum(counts) / seconds}


def records(folder: Path, name: str, model_name: str = "") -> Figures:
    """From a file to stored records, after a sentence has loaded the model."""
    model = load_model(model_name) if model_name else None
    first = "one.auto" if name.endswith(".auto") else "one.txt"
    _store(stream.label_entries(_entries(folder / first), model), folder / "warm.parquet")
    figures = _store(
        stream.label_entries(_entries(folder / name), model), folder / f"{name}.parquet"
    )
    return figures | {"megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


def derive(folder: Path) -> Figures:
    """Write the built-in parser's derivations of half of the news, as parser output to label."""
    from brutus.formats.parses.auto import write_auto
    from brutus.pipeline.options import Options

    documents = list(_entries(folder / "news.jsonl"))
    half = documents[: len(documents) // 2 + 1]
    for name, entries in (("one.auto", _entries(folder / "one.txt")), ("news.auto", half)):
        batches = stream.label_entries(entries, None, Options(keep_parses=True))
        parses = (parse for batch in batches for parse in batch.sentences if not parse.fragments)
        (folder / name).write_text("".join(map(write_auto, parses)), encoding="utf-8")
    return {}


def pool(folder: Path) -> Figures:
    """Two workers, from when each has labelled its first batch."""
    from brutus.pipeline.pool import label_in_pool

    batches = label_in_pool(_entries(folder / "news.jsonl"), None, workers=2)
    list(islice(batches, 2))
    return _store(batches, folder / "pool.parquet")


def python(folder: Path) -> Figures:
    from inputs import ONE_SENTENCE

    import brutus

    labeler = brutus.load()
    labeler.label(ONE_SENTENCE)
    texts = [document.text for document in _entries(folder / "news.jsonl")]
    seconds = _seconds(lambda: sum(map(len, labeler.pipe(texts))))
    singles = [document.text for document in islice(_entries(folder / "short.jsonl"), 100)]
    each = _seconds(lambda: list(map(labeler.label, singles))) / len(singles)
    return {"seconds": seconds, "one": each}


def dataframe(folder: Path) -> Figures:
    from inputs import ONE_SENTENCE

    from brutus.spark import label
    from brutus.spark.session import job_session

    texts = [(document.text,) for document in _entries(folder / "news.jsonl")]
    with job_session("speed") as spark:

        def run(rows: list[tuple[str]]) -> float:
            frame = label(spark.createDataFrame(rows, "text string").repartition(2))
            return _seconds(lambda: frame.write.parquet(str(folder / "frame"), mode="overwrite"))

        run([(ONE_SENTENCE,)] * 8)
        return {"one": run([(ONE_SENTENCE,)]), "seconds": run(texts)}


def reading(folder: Path) -> Figures:
    from inputs import write_formats

    figures = {}
    for path in [*write_formats(folder), folder / "news.auto"]:
        next(_entries(path))
        begun = time.perf_counter()
        parsed = sum(len(each.sentence.words) for each in _entries(path) if each.sentence)
        seconds = time.perf_counter() - begun
        figures[path.name.partition(".")[2]] = seconds / (parsed or _stored_words(folder))
    return figures


def writing(folder: Path) -> Figures:
    from brutus.cli.output import FORMATS, write_output
    from brutus.formats.output.records import read_records
    from brutus.formats.output.table import Layout

    with (folder / "news.jsonl.parquet").open("rb") as file:
        batches = list(read_records(file, file.name))
    figures = {}
    with Path(os.devnull).open("wb") as sink:
        for form in FORMATS:
            write_output([(batches[0][:1], ())], sink, form, Layout())
            pairs = [(batch, ()) for batch in batches]
            figures[form] = _seconds(partial(write_output, pairs, sink, form, Layout()))
        figures["records"] = _seconds(lambda: write_parquet(batches, sink))
    return {form: seconds / _stored_words(folder) for form, seconds in figures.items()}


def peer(folder: Path, batches: str) -> Figures:
    from peer import time_peer

    return time_peer(folder, int(batches))


def _stored_words(folder: Path) -> int:
    import pyarrow.parquet as pq

    tokens = pq.read_table(folder / "news.jsonl.parquet", columns=["tokens"])["tokens"]
    return len(tokens.combine_chunks().values)


if __name__ == "__main__":
    name, folder, *arguments = sys.argv[1:]
    print(json.dumps(globals()[name](Path(folder), *arguments)))
