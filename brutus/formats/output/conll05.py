"""Records as CoNLL-2005 props, for the shared task's scorer."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from brutus.core.propositions import Argument, Proposition
from brutus.formats.output.segments import Record, verbs_of
from brutus.formats.parses.columns import format_brackets
from brutus.formats.propbank.props import short_role


def write_conll05(records: Iterable[Record], stream: BinaryIO) -> None:
    for record in records:
        verbs = [(verb["lemma"], _proposition(verb)) for verb in verbs_of(record)]
        stream.writelines(map(str.encode, props_lines(len(record["tokens"]), verbs)))


def props_lines(length: int, verbs: Sequence[tuple[str, Proposition]]) -> Iterator[str]:
    """The rows of a sentence of `length` words, given each verb's lemma, and a blank line.

    Only the brackets are held, as a very long sentence has millions of cells that are just `*`.
    """
    marks: list[list[tuple[int, str]]] = [[] for _ in range(length)]
    for column, (lemma, proposition) in enumerate(sorted(verbs, key=lambda v: v[1].verb), 1):
        verb = proposition.verb
        marks[verb].append((0, "_".join(lemma.split()) if lemma.strip("- ") else "_"))
        spans = [Argument(short_role(a.role), a.start, a.end) for a in proposition.arguments]
        cells = format_brackets([Argument("V", verb, verb + 1), *spans], length)
        for word in {verb, *(span.start for span in spans), *(span.end - 1 for span in spans)}:
            marks[word].append((column, cells[word]))
    blank = ["-"] + ["*"] * len(verbs)
    for of_word in marks:
        row = blank.copy()
        for column, cell in of_word:
            row[column] = cell
        yield "\t".join(row) + "\n"
    yield "\n"


def _proposition(verb: Record) -> Proposition:
    arguments = (Argument(a["role"], a["token_start"], a["token_end"]) for a in verb["arguments"])
    return Proposition(verb["token"], verb["roleset"], tuple(arguments))
