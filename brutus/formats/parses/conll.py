"""Dependency trees as Malt-TAB, CoNLL-X or CoNLL-U."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from brutus.core.errors import InputError
from brutus.core.sentences import DependencyTree, Sentence
from brutus.formats.parses.columns import RowError, read_blocks
from brutus.formats.parses.escapes import NO_WORD, unescape_word

_ID, _WORD, _LEMMA, _COARSE_TAG, _TAG, _, _HEAD, _RELATION, _ENHANCED = range(9)
_MALT_COLUMNS = 4
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(.*)")


def locate_conll(lines: Iterable[str], source: str) -> Iterator[tuple[int, Sentence | InputError]]:
    """Each sentence's first line, and the sentence with its tags, lemmas and dependencies."""
    for line, block in read_blocks(lines):
        id = ""
        rows: list[list[str]] = []
        numbers: list[int] = []
        for number, text in enumerate(block, line):
            cells = [cell.strip() for cell in text.split("\t")] if "\t" in text else text.split()
            if len(cells) == _MALT_COLUMNS and (text[0] != "#" or cells[2].isdecimal()):
                word, tag, head, relation = cells
                cells = [str(len(rows) + 1), word, "_", "_", tag, "_", head, relation]
            elif text.startswith("#"):
                id = found[1] if (found := _SENTENCE_ID.match(text)) else id
                continue
            elif len(cells) > _RELATION and _RANGE_OR_EMPTY_NODE.fullmatch(cells[_ID]):
                continue
            rows.append(cells)
            numbers.append(number)
        if rows:
            try:
                yield line, _sentence(rows, id)
            except RowError as error:
                yield line, InputError(source, numbers[error.row], str(error))


def read_conll(lines: Iterable[str], source: str) -> Iterator[Sentence | InputError]:
    return (item for _, item in locate_conll(lines, source))


def format_conllu(sentence: Sentence) -> str:
    """The sentence's id, its rows and the blank line after them."""
    tree = sentence.dependencies
    assert tree is not None
    enhanced = defaultdict(list)
    for head, dependent, relation in tree.enhanced:
        enhanced[dependent].append(f"{head + 1}:{relation}")
    lines = [f"# sent_id = {sentence.id}"] if sentence.id else []
    for token, word in enumerate(sentence.words):
        lemma = sentence.lemmas[token] if sentence.lemmas else ""
        tag = sentence.tags[token] if sentence.tags else ""
        cells = [str(token + 1), word or NO_WORD, lemma, "", tag, "", str(tree.heads[token] + 1)]
        cells += [tree.relations[token], "|".join(enhanced[token]), ""]
        lines.append("\t".join(cell or "_" for cell in cells))
    return "\n".join(lines) + "\n\n"


def _sentence(rows: Sequence[list[str]], id: str) -> Sentence:
    heads: list[int] = []
    enhanced: list[tuple[int, int, str]] = []
    for token, row in enumerate(rows):
        _check_row(row, token, len(rows))
        heads.append(int(row[_HEAD]) - 1)
        for edge in row[_ENHANCED].split("|") if len(row) > _ENHANCED else ():
            head, _, relation = edge.partition(":")
            if relation and head.isdecimal() and int(head) <= len(rows):  # not an empty node's
                enhanced.append((int(head) - 1, token, relation))
    _check_for_cycles(heads)
    tags = tuple(row[_COARSE_TAG] if row[_TAG] == "_" else row[_TAG] for row in rows)
    lemmas = tuple("" if row[_LEMMA] == "_" else row[_LEMMA] for row in rows)
    relations = tuple(row[_RELATION] for row in rows)
    return Sentence(
        words=tuple(unescape_word(row[_WORD]) for row in rows),
        tags=None if set(tags) == {"_"} else tags,
        lemmas=lemmas if any(lemmas) else None,
        dependencies=DependencyTree(tuple(heads), relations, tuple(enhanced)),
        id=id,
    )


def _check_row(row: Sequence[str], token: int, length: int) -> None:
    if not _RELATION < len(row) <= 10:
        raise RowError(
            token,
            f"found {len(row)} columns; CoNLL-X and CoNLL-U have 10, and Malt-TAB has word, tag, "
            "head number and relation, separated by tabs",
        )
    if row[_ID] != str(token + 1):
        raise RowError(
            token,
            f"expected word {token + 1}, not {row[_ID][:40]!r}; "
            "a row or the blank line between sentences may be missing",
        )
    if not row[_HEAD].isdecimal() or int(row[_HEAD]) > length:
        raise RowError(token, f"the head {row[_HEAD][:40]!r} is not a number from 0 to {length}")


def _check_for_cycles(heads: Sequence[int]) -> None:
    rooted = {-1}
    for token in range(len(heads)):
        path: set[int] = set()
        while token not in rooted:
            if token in path:
                raise RowError(token, "this word's heads form a cycle and never reach the root, 0")
            path.add(token)
            token = heads[token]
        rooted |= path
