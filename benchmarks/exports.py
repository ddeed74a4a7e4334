"""The time and memory of the commands that read records, at two sizes and on one huge document.

    brutus label NEWS --keep title --output records.jsonl
    python benchmarks/exports.py records.jsonl

The records are repeated up to each size. Each copy has its letters permuted, so that its stories
and names are new, but every tenth is a reprint of the one before.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brutus.cli.output import FORMATS, write_output
from brutus.formats.output.nested import unnest, with_columns, with_fields, with_items
from brutus.formats.output.records import read_records, record_dicts, write_jsonl, write_parquet
from brutus.formats.output.reprints import Story, find_reprints
from brutus.formats.output.table import Layout

BRUTUS = Path(sys.executable).parent / "brutus"
COMMANDS = {
    "csv": "export records.parquet --output out.csv",
    "parquet": "export records.parquet --output out.parquet",
    "jsonl": "export records.parquet --output out.jsonl",
    "text": "export records.parquet --output out.txt",
    "html": "export records.parquet --output out.html",
    "arguments": "export records.parquet --table arguments --output out.csv",
    "aliases": "export records.parquet --aliases actors.csv --output out.csv",
    "dedupe": "export records.parquet --dedupe --output out.csv",
    "min-confidence": "export records.parquet --min-confidence 0.8 --output out.csv",
    "from-jsonl": "export records.jsonl --output out.csv",
    "sample": "sample records.parquet -n 200 --output check.csv",
}
MEASURES = [*COMMANDS, "document", "reprints"]
DOCUMENT_WORDS = 3_000_000  # in 16 MB of news
LONGEST_SENTENCE = 20_000
VARIED = ("text", "lemma", "name", "names", "doc_hash")
TOKEN_NUMBERS = ("token", "parent", "cue", "token_start", "token_end", "heads")


def words_in(records: pa.RecordBatch) -> int:
    return len(records["tokens"].flatten())


def load(path: Path) -> pa.RecordBatch:
    with path.open("rb") as stream:
        return pa.concat_batches(read_records(stream, str(path)))


def varied(array: pa.Array, name: str, letters: np.ndarray) -> pa.Array:
    """The array with each byte of its words replaced, which leaves every offset right."""
    if pa.types.is_struct(array.type):
        fields = {f.name: varied(array.field(f.name), f.name, letters) for f in array.type}
        return with_fields(array, **fields)
    if pa.types.is_list(array.type):
        items, owners = unnest(array)
        return with_items(array, varied(items, name, letters), owners)
    if name not in VARIED or array.null_count == len(array):
        return array
    valid, offsets, data = array.buffers()
    buffers = [valid, offsets, pa.py_buffer(letters[np.frombuffer(data, np.uint8)])]
    return pa.Array.from_buffers(array.type, len(array), buffers, offset=array.offset)


def copies(records: pa.RecordBatch, words: int) -> Iterator[pa.RecordBatch]:
    ends = np.cumsum(pc.list_value_length(records["tokens"]))
    for number in count():
        letters = np.arange(256, dtype=np.uint8)
        random = np.random.default_rng(number - (number % 10 == 1))
        order = random.permutation(26)
        letters[65:91], letters[97:123] = order + 65, order + 97
        copy = varied(records.to_struct_array(), "", letters)
        copy = with_fields(copy, source=pa.repeat(f"/news/{number}.jsonl", len(copy)))
        copy = pa.RecordBatch.from_struct_array(copy)[: np.searchsorted(ends, words) + 1]
        yield copy
        words -= words_in(copy)
        if words <= 0:
            return


def measure(command: list[object], folder: Path) -> tuple[float, float]:
    """CPU seconds and peak MB. A small process starts it, as a child inherits the parent's peak."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *map(str, command)],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(done.stderr)
    seconds, megabytes = map(float, done.stdout.split()[-2:])
    return seconds, megabytes


def time_commands(records: pa.RecordBatch, words: int, names: list[str], folder: Path) -> None:
    writers = {"parquet": write_parquet} | ({"jsonl": write_jsonl} if "from-jsonl" in names else {})
    for suffix, write in writers.items():
        with (folder / f"records.{suffix}").open("wb") as stream:
            write(copies(records, words), stream)
    actors = next(copies(records, words))["mentions"].flatten().field("name").unique().to_pylist()
    with (folder / "actors.csv").open("w", newline="", encoding="utf-8") as sheet:
        rows = {name.casefold(): "Actor" for name in actors[:5000]} | {"Nobody": "Actor"}
        csv.writer(sheet).writerows([("alias", "name"), *rows.items()])
    for name in names:
        seconds, megabytes = measure([BRUTUS, *COMMANDS[name].split()], folder)
        each = seconds / words * 1e6
        print(
            f"| {name} | {words:,} | {seconds:.1f} s | {each:.2f} µs a word | {megabytes:.0f} MB |"
        )


def run_on(records: pa.RecordBatch) -> pa.RecordBatch:
    """One sentence of the greatest length, as text with no punctuation gives."""

    def shifted(value: object, name: str, by: int) -> object:
        if isinstance(value, dict):
            return {key: shifted(each, key, by) for key, each in value.items()}
        if isinstance(value, list):
            return [shifted(each, name, by) for each in value]
        return value + by if isinstance(value, int) and name in TOKEN_NUMBERS else value

    whole, *others = record_dicts(records[:2000])
    for record in others:
        if len(whole["tokens"]) + len(record["tokens"]) <= LONGEST_SENTENCE:
            whole["propositions"] += shifted(record["propositions"], "", len(whole["tokens"]))
            whole["tokens"] += record["tokens"]
            whole["text"] += " " + record["text"]
    return pa.RecordBatch.from_pylist([whole], records.schema)


def write_document(path: Path, format: str) -> None:
    """In a process of its own: one batch, as the labeler hands over a document."""
    with pa.OSFile(str(path)) as file:
        document = pa.ipc.open_file(file).get_batch(0)
    with Path(os.devnull).open("wb") as sink:
        if format == "records":
            write_parquet([document], sink)
        elif format == "arguments":
            write_output([(document, ())], sink, "csv", Layout("arguments"))
        elif format != "nothing":
            write_output([(document, ())], sink, format, Layout())


def weigh_document(records: pa.RecordBatch, folder: Path) -> None:
    document = pa.concat_batches([*copies(records, DOCUMENT_WORDS), run_on(records)])
    first = {n: pa.repeat(document[n][0], len(document)) for n in ("source", "doc_index", "doc_id")}
    sentence = pa.array(np.arange(len(document), dtype=np.int32))
    with pa.ipc.new_file(folder / "document.arrow", document.schema) as writer:
        writer.write(with_columns(document, sentence=sentence, **first))
    for format in ("nothing", *FORMATS, "arguments", "records"):
        command = [sys.executable, Path(__file__).resolve(), "document.arrow", "--write", format]
        seconds, megabytes = measure(command, folder)
        print(f"| One 16 MB document, writing {format} | {seconds:.1f} s | {megabytes:.0f} MB |")


def count_reprints(records: pa.RecordBatch) -> None:
    """Real stories against copies with words changed and the end cut, by their exact overlap."""
    texts: list[list[str]] = []
    for number, text in zip(
        records["sentence"].to_pylist(), records["text"].to_pylist(), strict=True
    ):
        texts += [[]] * (number == 0)
        texts[-1] += text.split()

    def shingles(words: list[str]) -> set[tuple[str, ...]]:
        return set(zip(*(words[first:] for first in range(5)), strict=False))

    random, found = np.random.default_rng(0), defaultdict(list)
    for words in islice(cycle(words for words in texts if len(words) >= 50), 12_000):
        changed = random.random(len(words)) < random.uniform(0, 0.05)
        copy = [word + "x" * change for word, change in zip(words, changed.tolist(), strict=True)]
        copy = copy[: round(len(copy) * random.uniform(0.85, 1.05))]
        own, other = shingles(words), shingles(copy)
        stories = (Story.of("", n, None, " ".join(each)) for n, each in enumerate((words, copy)))
        found[len(own & other) * 100 // len(own | other)].append(find_reprints(stories)[1])
    for least in (90, 85, 80, 75, 70, 65, 60):
        pairs = found[least] + found[least + 1]
        print(f"| Overlap 0.{least} to 0.{least + 2} | {len(pairs)} pairs | {np.mean(pairs):.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path)
    parser.add_argument("--words", type=int, nargs="*", default=[1_000_000, 10_000_000])
    parser.add_argument("--only", nargs="+", choices=MEASURES)
    parser.add_argument("--write", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.write:
        return write_document(arguments.records, arguments.write)
    records, wanted = load(arguments.records), arguments.only or MEASURES
    with tempfile.TemporaryDirectory() as folder:
        if names := [name for name in COMMANDS if name in wanted]:
            for words in arguments.words:
                time_commands(records, words, names, Path(folder))
        if "document" in wanted:
            weigh_document(records, Path(folder))
    if "reprints" in wanted:
        count_reprints(records)
    return None


if __name__ == "__main__":
    main()
