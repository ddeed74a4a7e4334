"""Universal Propositions 2.0: CoNLL-U with three more columns on each predicate's row."""

from collections.abc import Iterable
from typing import BinaryIO

from brutus.formats.output.segments import Record
from brutus.formats.propbank.props import short_role

COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC UP:PRED UP:ARGHEADS UP:ARGSPANS"


def write_conllup(records: Iterable[Record], stream: BinaryIO) -> None:
    """Sentences are numbered from 1. The format cannot hold one that has no words."""
    stream.write(f"# global.columns = {COLUMNS}\n".encode())
    for number, record in enumerate(records, 1):
        if record["tokens"]:
            lines = [f"# newdoc id = {_cell(record['doc_id'])}"] * (record["sentence"] == 0)
            lines += [f"# sent_id = {number}", f"# text = {_cell(record['text'])}", *_rows(record)]
            stream.write("\n".join(lines).encode() + b"\n\n")


def _rows(record: Record) -> Iterable[str]:
    verbs = {proposition["token"]: proposition for proposition in record["propositions"]}
    starts = {token["start"] for token in record["tokens"]}
    for index, token in enumerate(record["tokens"]):
        row = {"ID": str(index + 1), "FORM": token["text"], "LEMMA": token["lemma"]}
        row |= {"XPOS": token["tag"], "MISC": "SpaceAfter=No" if token["end"] in starts else ""}
        if verb := verbs.get(index):
            heads, spans = [], []
            for argument in verb["arguments"]:
                role = short_role(argument["role"])
                heads += [f"{role}:{head + 1}" for head in argument["heads"][:1]]
                spans.append(f"{role}:{argument['token_start'] + 1}-{argument['token_end']}")
            row["UP:PRED"] = verb["roleset"]
            row |= {"UP:ARGHEADS": "|".join(heads), "UP:ARGSPANS": "|".join(spans)}
        yield "\t".join(_cell(row.get(column)) for column in COLUMNS.split())


def _cell(text: str | None) -> str:
    return " ".join((text or "").split()) or "_"
