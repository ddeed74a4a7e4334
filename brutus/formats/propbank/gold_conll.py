"""PropBank's `.gold_conll`, and `.gold_skel`, which is the same without the words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from brutus.core.errors import InputError
from brutus.core.propositions import AUXILIARY_ROLESETS, Argument, Proposition, kind_of_tag
from brutus.core.sentences import Sentence
from brutus.core.trees import Tree
from brutus.formats.parses.columns import (
    RowError,
    format_brackets,
    read_blocks,
    read_brackets,
    split_bracket_cell,
)
from brutus.formats.parses.escapes import escape_word, unescape_word
from brutus.formats.parses.penn import ROOT_LABELS, UNNAMED

_DOCUMENT, _SENTENCE, _TOKEN, _WORD, _TAG, _TREE, _FRAME_FILE, _ROLESET, _ROLES = range(9)
_CELL = re.compile(r"[^ \t]+")  # a word may hold a no-break space
_TAGS = {"verb": "VB", "noun": "NN", "adjective": "JJ"}  # for a sentence with none of its own
_UNANNOTATED = "_"  # as frame file, our mark for a sentence whose verbs nobody has labelled


def locate_gold_conll(
    lines: Iterable[str], source: str, auxiliaries: bool = False
) -> Iterator[tuple[int, Sentence | InputError]]:
    """Each sentence's first line, and the sentence with its tree and its propositions."""
    for line, block in read_blocks(lines):
        numbers = [number for number, text in enumerate(block, line) if not text.startswith("#")]
        if not numbers:
            continue
        try:
            sentence = _sentence([_CELL.findall(block[number - line]) for number in numbers])
        except RowError as error:
            yield numbers[0], InputError(source, numbers[error.row], str(error))
        else:
            yield numbers[0], sentence if auxiliaries else without_auxiliaries(sentence)


def read_gold_conll(
    lines: Iterable[str], source: str, auxiliaries: bool = False
) -> Iterator[Sentence | InputError]:
    return (item for _, item in locate_gold_conll(lines, source, auxiliaries))


def without_auxiliaries(sentence: Sentence) -> Sentence:
    if sentence.propositions is None:
        return sentence
    kept = tuple(p for p in sentence.propositions if p.roleset not in AUXILIARY_ROLESETS)
    return replace(sentence, propositions=kept)


def sentence_id(document: str, index: int) -> str:
    """CCGbank's kind of id, in which a document's sentences count from 1."""
    return re.sub(r"[\s,]|^#", "_", f"{document}.{index + 1}")


def split_id(id: str) -> tuple[str, int]:
    """The inverse of `sentence_id`. Any other id is a document of one sentence."""
    document, _, number = id.rpartition(".")
    return (document, int(number) - 1) if document and number.isdecimal() else (id, 0)


def format_gold_conll(sentence: Sentence) -> str:
    """The sentence's rows and the blank line after them."""
    length = len(sentence.words)
    document, index = split_id(sentence.id or "-")
    propositions = sentence.all_propositions
    tags = {proposition.verb: _TAGS[proposition.kind] for proposition in propositions}
    rolesets = {proposition.verb: proposition.roleset for proposition in propositions}
    no_frame = _UNANNOTATED if sentence.propositions is None else "-"
    columns = [
        [document] * length,
        [str(index)] * length,
        [str(token) for token in range(length)],
        [escape_word(word) for word in sentence.words],
        sentence.tags or [tags.get(token, "XX") for token in range(length)],
        _tree_cells(sentence.tree) if sentence.tree else ["-"] * length,
        [rolesets.get(token, no_frame).partition(".")[0] for token in range(length)],
        [rolesets.get(token, "-") for token in range(length)],
    ]
    for proposition in propositions:
        verb = Argument("V", proposition.verb, proposition.verb + 1)
        columns.append(format_brackets([verb, *proposition.arguments], length))
    return "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)) + "\n"


def _sentence(rows: list[list[str]]) -> Sentence:
    predicates = [token for token, row in enumerate(rows) if row[_ROLESET:_ROLES] != ["-"]]
    for token, row in enumerate(rows):
        if len(row) < _ROLES or len(row) != len(rows[0]):
            raise RowError(
                token,
                f"found {len(row)} columns; every row needs document, sentence, token, word, tag, "
                "tree, frame file and roleset, then one column per predicate",
            )
        if row[_TOKEN] != str(token) or not row[_SENTENCE].isdecimal():
            raise RowError(
                token,
                f"expected a sentence number and token {token}, not {' '.join(row[1:3])[:40]!r}; "
                "a row or the blank line between sentences may be missing",
            )
    columns = list(zip(*rows, strict=True))
    if len(columns) - _ROLES != len(predicates):
        found = len(columns) - _ROLES
        raise RowError(0, f"{len(predicates)} rows have a roleset, but {found} columns have roles")
    tags = columns[_TAG]
    propositions = [
        Proposition(verb, rows[verb][_ROLESET], _arguments(cells, verb), kind)
        for verb, cells in zip(predicates, columns[_ROLES:], strict=True)
        if (kind := kind_of_tag(tags[verb]))
    ]
    sentence = Sentence(
        words=tuple(map(unescape_word, columns[_WORD])),
        tags=tags,
        tree=_tree(columns[_TREE], tags),
        id=sentence_id(rows[0][_DOCUMENT], int(rows[0][_SENTENCE])),
    )
    is_annotated = set(columns[_FRAME_FILE]) != {_UNANNOTATED}
    return sentence.with_propositions(propositions) if is_annotated else sentence


def _arguments(cells: Sequence[str], verb: int) -> tuple[Argument, ...]:
    return tuple(
        Argument(span.role.removesuffix("-DSP"), span.start, span.end)
        for span in read_brackets(cells)
        if span.role not in ("V", "C-V") and not span.start <= verb < span.end
    )


def _tree(cells: Sequence[str], tags: Sequence[str]) -> Tree | None:
    if set(cells) == {"-"}:
        return None
    labels: list[str] = []
    arities: list[int] = []
    unclosed: list[str] = []
    children = [0]
    for token, (cell, tag) in enumerate(zip(cells, tags, strict=True)):
        opened, closed = split_bracket_cell(token, cell)
        unclosed += opened
        children += [0] * len(opened)
        if closed > len(unclosed):
            raise RowError(token, f"the tree cell {cell!r} closes more brackets than are open")
        labels.append(tag)
        arities.append(0)
        children[-1] += 1
        for _ in range(closed):
            labels.append(unclosed.pop())
            arities.append(children.pop())
            children[-1] += 1
    if children != [1]:
        raise RowError(len(cells) - 1, "the tree's brackets do not close into one tree")
    if labels[-1] in ROOT_LABELS and arities[-1] == 1:
        del labels[-1], arities[-1]
    elif labels[-1] in ROOT_LABELS:
        labels[-1] = UNNAMED
    return Tree(tuple(labels), tuple(arities))


def _tree_cells(tree: Tree) -> list[str]:
    spans = tree.spans()
    cells = ["*"] * spans[-1][1]
    nodes = [*zip(tree.labels, tree.arities, spans, strict=True), ("TOP", 1, spans[-1])]
    for label, arity, (start, end) in nodes:
        if arity:
            cells[start] = f"({label}{cells[start]}"
            cells[end - 1] += ")"
    return cells
