"""Records as CoNLL-2005 props, for the shared task's scorer."""

from collections.abc import Iterable
from typing import BinaryIO

from brutus.core.propositions import Argument, Proposition
from brutus.formats.output.segments import Record
from brutus.formats.propbank.props import format_props


def write_conll05(records: Iterable[Record], stream: BinaryIO) -> None:
    for record in records:
        verbs = [(verb["lemma"], _proposition(verb)) for verb in record["propositions"]]
        stream.write(format_props(len(record["tokens"]), verbs).encode())


def _proposition(verb: Record) -> Proposition:
    arguments = (Argument(a["role"], a["token_start"], a["token_end"]) for a in verb["arguments"])
    return Proposition(verb["token"], verb["roleset"], tuple(arguments))
