"""The benchmark's input: news with no repeated sentence, in every format."""

import bz2
import csv
import gzip
import html
import io
import json
import lzma
from collections.abc import Iterable, Iterator
from compression import zstd
from itertools import pairwise
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from brutus.text.splitting import split_document

ONE_SENTENCE = "Crews shut the roads after the river rose on Monday."
COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}


def articles(folder: Path, words: int) -> Iterator[str]:
    """Stories with a sentence to a paragraph, until there are `words`."""
    seen = set()
    for story in _stories(folder):
        fresh = []
        for spans in _sentences(story):
            sentence = story[spans[0][0] : spans[-1][1]]
            if sentence not in seen:
                seen.add(sentence)
                fresh.append(sentence)
                words -= len(spans)
        yield "\n\n".join(fresh)
        if words <= 0:
            return


def _sentences(text: str) -> Iterator[list[tuple[int, int]]]:
    for split in split_document(text):
        spans = list(zip(split.start.tolist(), split.end.tolist(), strict=True))
        yield from (spans[first:last] for first, last in pairwise(split.first_word))


def _stories(abc: Path) -> Iterator[str]:
    """NLTK's `corpora/abc`, which is short of a million words, then `corpora/reuters`."""
    for name in ("rural.txt", "science.txt"):
        yield from (abc / name).read_text(encoding="latin-1").split("\n\n")
    for file in sorted(abc.parent.glob("reuters/training/*")):
        yield file.read_text(encoding="latin-1")


def write_inputs(texts: list[str], folder: Path) -> None:
    (folder / "one.txt").write_text(ONE_SENTENCE)
    _write_jsonl(folder / "news.jsonl", ({"text": text} for text in texts))
    sentences = [[text[a:b] for a, b in spans] for text in texts for spans in _sentences(text)]
    short = [words for words in sentences if 18 <= len(words) <= 22 and words[-1] == "."][:1000]
    fives = zip(*[iter(short)] * 5, strict=False)
    joined = ([word for words in five for word in (*words[:-1], "and")] for five in fives)
    long = [[*words[:-1], "."] for words in joined]
    _write_jsonl(folder / "short.jsonl", ({"tokens": words} for words in short))
    _write_jsonl(folder / "long.jsonl", ({"tokens": words} for words in long))


def write_formats(folder: Path) -> list[Path]:
    """The articles of `news.jsonl` again, in each other format."""
    jsonl = (folder / "news.jsonl").read_bytes()
    rows = list(map(json.loads, jsonl.splitlines()))
    contents = {f"jsonl.{suffix}": compress(jsonl) for suffix, compress in COMPRESSORS.items()}
    contents |= {"jsonl": jsonl, "json": json.dumps(rows).encode()}
    for suffix, dialect in (("csv", csv.excel), ("tsv", csv.excel_tab)):
        csv.writer(table := io.StringIO(), dialect).writerows([["text"], *map(dict.values, rows)])
        contents[suffix] = table.getvalue().encode()
    documents = (f"<DOC>\n<TEXT>\n{html.escape(row['text'])}\n</TEXT>\n</DOC>\n" for row in rows)
    contents["sgml"] = "".join(documents).encode()
    pq.write_table(pa.Table.from_pylist(rows), stream := io.BytesIO())
    contents["parquet"] = stream.getvalue()
    for suffix, content in contents.items():
        (folder / f"same.{suffix}").write_bytes(content)
    (folder / "same.txt").mkdir()
    for number, row in enumerate(rows):
        (folder / "same.txt" / f"{number}.txt").write_text(row["text"], encoding="utf-8")
    return sorted(folder.glob("same.*"))


def _write_jsonl(path: Path, rows: Iterable[dict]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
