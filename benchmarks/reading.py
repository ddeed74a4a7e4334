"""CPU time to read a word in each input format, and to read and split it.

    python benchmarks/reading.py SAMPLES NEWS.jsonl

SAMPLES is a folder of real files of the archive formats. Each is timed as it is, and the wires'
are also packed into zip and tar. The table formats are written from the articles of NEWS.jsonl.
"""

import csv
import gzip
import html
import io
import json
import sys
import tarfile
import textwrap
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import openpyxl
import pandas as pd

from brutus.core.documents import Document
from brutus.core.settings.reading import ReadSettings
from brutus.formats.documents.collection import read_entries
from brutus.text.splitting import split_document

ARTICLES = 300
SECONDS = 0.3
COPIES = 100


def sample_files(folder: Path) -> Iterator[tuple[str, bytes]]:
    files = {path.name: path.read_bytes() for path in sorted(folder.iterdir())}
    yield from files.items()
    wires = [content for name, content in files.items() if name.endswith(".xml")] * COPIES
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with (
        zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as zip_file,
        tarfile.open(fileobj=tarred, mode="w:gz") as tar_file,
    ):
        for number, content in enumerate(wires):
            zip_file.writestr(f"{number}.xml", content)
            header = tarfile.TarInfo(f"{number}.xml")
            header.size = len(content)
            tar_file.addfile(header, io.BytesIO(content))
    yield "wires.zip", zipped.getvalue()
    yield "wires.tgz", tarred.getvalue()


def written_files(texts: list[str]) -> Iterator[tuple[str, bytes]]:
    rows = [{"id": n, "date": "2024-03-04", "text": text} for n, text in enumerate(texts)]
    table = pd.DataFrame(rows)
    yield "news.jsonl", table.to_json(orient="records", lines=True).encode()
    yield "envelope.json", json.dumps({"articles": rows}).encode()
    yield "columns.json", table.to_json().encode()
    yield "news.csv", table.to_csv().encode()
    spark = table.to_csv(doublequote=False, escapechar="\\", quoting=csv.QUOTE_NONNUMERIC)
    yield "spark.csv", spark.encode()
    yield "news.tsv", table.to_csv(sep="\t").encode()
    yield "news.parquet", table.to_parquet()
    book = openpyxl.Workbook()
    for cells in [list(table), *table.to_numpy().tolist()]:
        book.active.append(cells)
    book.save(stream := io.BytesIO())
    yield "news.xlsx", stream.getvalue()
    bodies = [html.escape(textwrap.fill(text, 60), quote=False) for text in texts]
    story = (
        "<REUTERS><DATE>4-MAR-1987</DATE><TEXT><TITLE>NEWS</TITLE><BODY>{}</BODY></TEXT></REUTERS>"
    )
    yield "reuters.sgm", "\n".join(map(story.format, bodies)).encode()
    yield "gigaword.sgml", "".join(f"<DOC><TEXT>{body}</TEXT></DOC>" for body in bodies).encode()
    header = b"WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n"
    records = (header % (len(block), block) for block in map(str.encode, texts))
    yield "news.wet.gz", b"".join(map(gzip.compress, records))


def read(name: str, content: bytes) -> list[Document]:
    entries = read_entries(io.BytesIO(content), name, ReadSettings())
    return [entry for entry in entries if isinstance(entry, Document)]


def split(documents: list[Document]) -> int:
    windows = (w for d in documents for w in split_document(d.text, d.sections, False))
    return sum(len(window.forms) for window in windows)


def fastest(step: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 3 or sum(times) < SECONDS:
        started = time.process_time()
        step()
        times.append(time.process_time() - started)
    return min(times)


def main(samples: Path, news: Path) -> None:
    with news.open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in islice(lines, ARTICLES)]
    print("| File | Words | Reading, µs a word | With splitting |\n|---|---|---|---|")
    for name, content in [*sample_files(samples), *written_files(texts)]:
        documents = read(name, content)
        words = split(documents)
        reading, splitting = (
            fastest(partial(read, name, content)),
            fastest(partial(split, documents)),
        )
        each = 1e6 / words
        print(f"| {name} | {words:,} | {reading * each:.2f} | {(reading + splitting) * each:.2f} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
