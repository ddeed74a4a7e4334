"""A random sample of propositions, as a spreadsheet that a person can judge without PropBank."""

import codecs
import heapq
import logging
from collections.abc import Collection, Iterable
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brutus.formats.output.cells import write_csv
from brutus.formats.output.nested import starts, unnest
from brutus.formats.output.table import ROLE_COLUMNS, free_names, proposition_table
from brutus.model.role_words import role_word
from brutus.text.dates import article_date
from brutus.text.markup import readable

SAMPLE_FORMAT_VERSION = 1
KEY_COLUMNS = ("source", "doc_index", "sentence", "token")  # as in the proposition table

_COLUMNS = (
    *("right", "text", "event", "roles", "presented_as", "according_to", "event_date", "before"),
    *("note", "year", "date", "doc_id", *KEY_COLUMNS, "roleset", "confidence", "sample_format"),
)
_FACTUALITY_WORDS = {
    "asserted": "fact",
    "denied": "did not happen",
    "future": "planned or to come",
    "uncertain": "possible, alleged or wished",
}
_SENTENCES_BEFORE = 2
_CELL_LENGTH = 8000  # a spreadsheet's cell holds 32,767 characters


class Drawn(NamedTuple):
    draw: float
    record: pa.RecordBatch  # of one row
    proposition: int  # within the record
    before: str  # the sentences that lead up to it, for judging its pronouns


def draw_sample(
    batches: Iterable[pa.RecordBatch],
    size: int,
    seed: int,
    rolesets: Collection[str] = (),
    factualities: Collection[str] = (),
) -> tuple[list[Drawn], int]:
    """A simple random sample in random order, and the number of propositions it was drawn from.

    Each proposition gets a random number and the lowest are kept, so a larger sample with the same
    seed begins with the smaller one.
    """
    random = np.random.default_rng(seed)
    kept: list[Drawn] = []
    population = 0
    unseen = set(rolesets)
    earlier: list[dict[str, Any]] = []
    for records in batches:
        propositions, record = unnest(records["propositions"])
        eligible = _eligible(propositions, rolesets, factualities, unseen)
        population += len(eligible)
        draws = random.random(len(eligible))
        lowest = np.argsort(draws)[:size]
        lowest = lowest[draws[lowest] < (kept[-1].draw if len(kept) == size else 1)]
        texts = records.select(["source", "doc_index", "text"])
        first = starts(records["propositions"])
        new = []
        for draw, chosen in zip(draws[lowest], eligible[lowest], strict=True):
            row = int(record[chosen])
            recent = earlier + texts[max(0, row - _SENTENCES_BEFORE) : row + 1].to_pylist()
            new.append(Drawn(draw, records.take([row]), chosen - first[row], _before(recent)))
        kept = list(heapq.merge(kept, new, key=lambda drawn: drawn.draw))[:size]
        earlier = (earlier + texts[-_SENTENCES_BEFORE:].to_pylist())[-_SENTENCES_BEFORE:]
    if unseen and population:
        logging.getLogger(__name__).warning("no proposition is %s", " or ".join(sorted(unseen)))
    return kept, population


def _eligible(
    propositions: pa.Array,
    rolesets: Collection[str],
    factualities: Collection[str],
    unseen: set[str],
) -> np.ndarray:
    """The propositions to draw from. The `rolesets` that are met are taken out of `unseen`."""
    wanted = np.ones(len(propositions), bool)
    if rolesets:
        own = propositions.field("roleset")
        matching = []
        for roleset in own.unique().to_pylist():
            if named := {roleset.lower(), roleset.rpartition(".")[0]}.intersection(rolesets):
                matching.append(roleset)
                unseen -= named
        wanted &= np.asarray(pc.is_in(own, pa.array(matching, pa.string())))
    if factualities:
        wanted &= np.asarray(pc.is_in(propositions.field("factuality"), pa.array(factualities)))
    return np.flatnonzero(wanted)


def _before(recent: list[dict[str, Any]]) -> str:
    *others, own = recent[-_SENTENCES_BEFORE - 1 :]
    document = own["source"], own["doc_index"]
    texts = [one["text"] for one in others if (one["source"], one["doc_index"]) == document]
    return readable(" ".join(texts))


def write_sample(sample: list[Drawn], stream: BinaryIO) -> None:
    records = pa.concat_batches([drawn.record for drawn in sample])
    chosen = starts(records["propositions"]) + [drawn.proposition for drawn in sample]
    rows = proposition_table(records).take(chosen).to_pylist()
    kept = records["meta"].keys.unique().to_pylist()
    kept_columns = dict(zip(free_names(kept, _COLUMNS), kept, strict=True))
    sheet = []
    for drawn, row in zip(sample, rows, strict=True):
        meta = dict(row["meta"] or ())
        cells = row | _in_plain_words(drawn, row)
        cells |= {column: meta.get(field) for column, field in kept_columns.items()}
        sheet.append({name: _cell(cells.get(name)) for name in (*_COLUMNS, *kept_columns)})
    schema = pa.schema([(name, pa.string()) for name in sheet[0]])
    stream.write(codecs.BOM_UTF8)  # without it, Excel misreads accents
    write_csv([pa.RecordBatch.from_pylist(sheet, schema)], schema, stream)


def _cell(value: object) -> str | None:
    return None if value in (None, "") else str(value)[:_CELL_LENGTH]


def _in_plain_words(drawn: Drawn, row: dict[str, Any]) -> dict[str, Any]:
    (record,) = drawn.record.to_pylist()
    token, text = record["tokens"][row["token"]], record["text"]
    start, end = token["start"] - record["start"], token["end"] - record["start"]
    reach = _CELL_LENGTH // 2
    marked = f"{text[max(0, start - reach) : start]}[[{text[start:end]}]]{text[end:]}"
    roles = [
        f"{role_word(row['roleset'], role)}: {_named(row[column], row[f'{column}_names'])}"
        for column, role in ROLE_COLUMNS.items()
        if row[column]
    ]
    speaker_names = [row["speaker_name"]] if row["speaker_name"] else None
    date = article_date(row["date"])
    return {
        "text": readable(marked),
        "event": row["roleset"].rpartition(".")[0].replace("_", " "),
        "roles": " | ".join(roles) or "(none found)",
        "presented_as": _FACTUALITY_WORDS.get(row["factuality"], "negated" * bool(row["negated"])),
        "according_to": row["speaker"] and _named(row["speaker"], speaker_names),
        "before": drawn.before,
        "year": date and date.year,
        "confidence": row["confidence"] and round(row["confidence"], 2),
        "sample_format": SAMPLE_FORMAT_VERSION,
    }


def _named(text: str, names: list[str] | None) -> str:
    return f"{text} (= {', '.join(names)})" if names and names != [text] else text
