"""The data inside the page: tables of columns, which `static/corpus.js` reads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brutus.core.records import RECORD
from brutus.core.sentences import Sentence
from brutus.formats.output.cells import readable_cells
from brutus.formats.output.nested import (
    lengths,
    nest,
    starts,
    unnest,
    with_columns,
    with_fields,
    with_items,
)
from brutus.model.role_words import role_word
from brutus.text.markup import readable
from brutus.viewer.captions import DOUBTFUL, kept_field, role_family, without_folder
from brutus.viewer.derivations import derivation_steps
from brutus.viewer.events import Events, article_days, map_distinct
from brutus.viewer.glosses import Glosses, gloss
from brutus.viewer.sampling import Sampler

Parsed = tuple[pa.RecordBatch, Sequence[Sentence]]  # records, with their parses if those were kept

_STEPS = pa.list_(pa.string())
_TITLE_LENGTH = 200


def page_data(batches: Iterable[Parsed], glosses: Glosses | None, limit: int) -> dict[str, Any]:
    """At most `limit` sentences, and `totals` if there were more.

    The tables nest in order: each sentence says how many `events` are its own, each event how many
    `arguments`, and each argument how many `parties`.
    """
    sampler = Sampler(limit)
    for records in _with_context(chain([(pa.RecordBatch.from_pylist([], RECORD), ())], batches)):
        sampler.add(records)
    documents: dict[int, dict[str, str | None]] = {}
    parts: dict[str, list[pa.Table]] = defaultdict(list)
    guessed_names = False
    for records in sampler.take_sample():
        events = Events(records)
        guessed_names |= events.arguments.field("names").null_count > 0
        documents |= _documents(records)
        parts["sentences"].append(_sentences(records))
        parts["events"].append(_events(events, glosses))
        parts["arguments"].append(_arguments(events, glosses))
        parts["parties"].append(events.parties.drop_columns("argument"))
    tables = {name: pa.concat_tables(some) for name, some in parts.items()}
    steps = tables["sentences"]["steps"].combine_chunks()
    tables["sentences"] = tables["sentences"].drop_columns("steps")
    data: dict[str, Any] = {name: _columns(table) for name, table in tables.items()}
    data |= {"documents": documents, "derivations": _derivations(steps), "totals": None}
    data |= {"doubtful": DOUBTFUL, "guessedNames": guessed_names}
    if sampler.sentences > limit:
        timeline, triples = sampler.counts.tables()
        data["totals"] = {
            "sentences": sampler.sentences,
            "dateLength": sampler.counts.date_length,
            "timeline": _columns(timeline),
            "triples": _columns(triples),
        }
    return data


def _with_context(batches: Iterable[Parsed]) -> Iterator[pa.RecordBatch]:
    """Records with what a sample would lose: their `document`'s number, `headline` and `steps`."""
    last: tuple[str, int] | None = None
    count, headline = 0, None
    for records, parses in batches:
        documents, headlines = [], []
        keys = zip(records["source"].to_pylist(), records["doc_index"].to_pylist(), strict=True)
        sections = records["section"].to_pylist()
        for row, key in enumerate(keys):
            if key != last:
                headline = records["text"][row].as_py() if sections[row] == "headline" else None
                count, last = count + 1, key
            documents.append(count)
            headlines.append(headline)
        steps = [
            derivation_steps(parse.derivation) if parse and parse.derivation else None
            for _, parse in zip_longest(documents, parses)
        ]
        yield (
            _without_unshown(records)
            .append_column("document", pa.array(documents, pa.int64()))
            .append_column("headline", pa.array(headlines, pa.string()))
            .append_column("steps", pa.array(steps, _STEPS))
        )


def _without_unshown(records: pa.RecordBatch) -> pa.RecordBatch:
    """Without the bulkiest of what the page does not use."""
    propositions, record = unnest(records["propositions"])
    arguments, proposition = unnest(propositions.field("arguments"))
    blank = with_fields(arguments, text=pa.nulls(len(arguments), pa.string()))
    lists = with_items(propositions.field("arguments"), blank, proposition)
    slim = with_items(records["propositions"], with_fields(propositions, arguments=lists), record)
    return with_columns(records, propositions=slim).drop_columns(["mentions", "doc_hash"])


def _documents(records: pa.RecordBatch) -> dict[int, dict[str, str | None]]:
    _, rows = np.unique(records["document"], return_index=True)
    firsts = records.select(["document", "doc_id", "date", "meta", "headline"]).take(rows)
    dated = firsts.append_column("day", article_days(firsts["date"]))
    return {record["document"]: _document(record) for record in dated.to_pylist()}


def _document(record: dict[str, Any]) -> dict[str, str | None]:
    meta = dict(record["meta"] or ())
    title = kept_field(meta, "title", "headline") or record["headline"]
    url = kept_field(meta, "url", "link") or ""
    return {
        "id": without_folder(record["doc_id"] or ""),
        "title": title and readable(title)[:_TITLE_LENGTH],
        "date": record["day"] or record["date"],
        "url": url if url.lower().startswith(("http://", "https://")) else None,
    }


def _sentences(records: pa.RecordBatch) -> pa.Table:
    columns = {name: records[name] for name in ("document", "status", "steps")}
    columns |= {"number": records["sentence"], "events": lengths(records["propositions"])}
    return pa.table(columns | {"text": _separated_words(records)})


def _separated_words(records: pa.RecordBatch) -> pa.Array:
    """Each sentence's tokens, with a space between two where the text has a gap, else a tab."""
    tokens, sentence = unnest(records["tokens"])
    words = pc.replace_substring(
        map_distinct(readable, tokens.field("text")), " ", "\xa0"
    ).fill_null("")
    words = pc.if_else(pc.equal(words, ""), "\xa0", words)
    gap = tokens.field("start").to_numpy() > np.roll(tokens.field("end").to_numpy(), 1)
    separator = np.where(np.diff(sentence, prepend=-1) > 0, 0, 1 + gap)
    spaced = pc.binary_join_element_wise(pa.array(["", "\t", " "]).take(separator), words, "")
    joined = pc.binary_join(nest(spaced, sentence, len(records)), "")
    return pc.coalesce(joined, readable_cells(pc.if_else(joined.is_null(), records["text"], "")))


def _derivations(lists: pa.Array) -> dict[str, msgspec.Raw]:
    """Each sentence's steps as one string of `codes`, which is parsed only to be drawn."""
    steps, sentence = unnest(lists)
    encoded = steps.dictionary_encode()
    codes = pc.binary_join(nest(encoded.indices.cast(pa.string()), sentence, len(lists)), " ")
    return {"steps": _json(encoded.dictionary.to_pylist()), "codes": _json(codes.to_pylist())}


def _events(events: Events, glosses: Glosses | None) -> pa.Table:
    field = events.propositions.field
    token = starts(events.records["tokens"])[events.sentence] + field("token").to_numpy()
    speaker_name, speaker_text = (pc.struct_field(field("speaker"), n) for n in ("name", "text"))
    columns = {name: events.keys[name] for name in events.keys.column_names}
    columns |= {name: field(name) for name in ("token", "kind", "cue", "modal", "parent")}
    columns |= {
        "form": pc.utf8_lower(events.records["tokens"].flatten().field("text").take(token)),
        "arguments": lengths(field("arguments")),
        "speaker": pc.coalesce(speaker_name, map_distinct(readable, speaker_text)),
        "eventDay": field("event_date"),
        "gloss": map_distinct(lambda roleset: gloss(glosses, roleset, "V"), field("roleset")),
    }
    return pa.table(columns)


def _arguments(events: Events, glosses: Glosses | None) -> pa.Table:
    def described(pair: str) -> str:
        roleset, _, role = pair.rpartition(" ")
        words = role, role_word(roleset, role), role_family(role), gloss(glosses, roleset, role)
        return "\t".join(words)

    field = events.arguments.field
    rolesets = events.propositions.field("roleset").take(events.event_of_argument)
    pairs = pc.binary_join_element_wise(rolesets, field("role"), " ")
    return pa.table(
        {
            "role": map_distinct(described, pairs),
            "start": field("token_start"),
            "end": field("token_end"),
            # Rounded down, so that the page's filter agrees with --min-confidence.
            "percent": np.floor(field("confidence").to_numpy() * 100 + 1e-6).astype(np.int8),
            "parties": np.bincount(events.parties["argument"].to_numpy(), minlength=len(pairs)),
        }
    )


def _columns(table: pa.Table) -> dict[str, Any]:
    return {name: _encoded(table[name].combine_chunks()) for name in table.column_names}


def _encoded(column: pa.Array) -> msgspec.Raw | dict[str, msgspec.Raw]:
    """Numbers as they are, with -1 for null; strings as `codes` into their distinct `values`."""
    if not pa.types.is_string(column.type):
        return _json(column.cast(pa.int64()).fill_null(-1).to_numpy().tolist())
    encoded = column.fill_null("").dictionary_encode()
    return {
        "values": _json(encoded.dictionary.to_pylist()),
        "codes": _json(encoded.indices.to_numpy().tolist()),
    }


def _json(values: list[Any]) -> msgspec.Raw:
    """Each column is encoded at once, as it takes ten times the memory as Python objects."""
    return msgspec.Raw(msgspec.json.encode(values))
