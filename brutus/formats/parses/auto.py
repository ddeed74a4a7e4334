"""CCGbank's AUTO format, its converted form with roles, and the AUTO that parsers write."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from brutus.ccg.rules import head_child
from brutus.core.documents import NoParse
from brutus.core.errors import InputError
from brutus.core.sentences import Sentence
from brutus.core.trees import Tree
from brutus.formats.parses.auto_roles import read_roles, role_notes
from brutus.formats.parses.ccg_dialects import GMB_MARK, ccgbank_sentence
from brutus.formats.parses.errors import MalformedError
from brutus.formats.parses.escapes import escape_word

Read = Sentence | InputError | NoParse

_ID = re.compile(r"ID=([^\s,]*)", re.IGNORECASE)
_CANDC_ID = re.compile(r"ID=(\d+)\s+PARSER=")
_TOKEN = re.compile(
    r"\(<L\s+(\S+)\s+(\S+)\s+(\S+)\s+(\S+)\s+([^>]*)>\s*\)"
    r"|\(<T\s+(\S+)\s+(?:\S+\s+)??\d\s+(\d{1,9})([^>]*)>"
    r"|(\)|\S{1,40})",
    re.ASCII,
)
_FAILURES = (["fail"], ["FAILED"])  # the only word of what EasyCCG and depccg write on giving up


class Block(NamedTuple):
    """A sentence's lines, not yet parsed. Both are empty for C&C's mark of a failed parse."""

    line: int
    header: str
    derivation: str


def read_auto(lines: Iterable[str], source: str) -> Iterator[Read]:
    """The sentences of an AUTO file of any dialect, in CCGbank's."""
    return (read for _, read in read_auto_entries(lines, source))


def read_auto_entries(lines: Iterable[str], source: str) -> Iterator[tuple[int, Read]]:
    for index, block in enumerate(split_auto(lines)):
        yield block.line, read_block(block, source, index)


def split_auto(lines: Iterable[str]) -> Iterator[Block]:
    """One block for each sentence that the parser was given."""
    header: Block | None = None
    blanks: list[int] = []
    last_id, spaced = 0, False
    for number, raw in enumerate(lines, 1):
        line = raw.strip().removeprefix("\ufeff")
        if not line:
            blanks += [] if header or raw.strip("\r\n") else [number]
        elif _ID.match(line):
            if header:
                yield header
            if candc := _CANDC_ID.match(line):
                # C&C leaves a blank line for a failed parse, and skips its number.
                skipped = max(int(candc[1][:18]) - last_id - 1, 0)
                yield from (Block(blank, "", "") for blank in blanks[:skipped])
                spaced |= bool(last_id) and len(blanks) > skipped
            last_id = int(candc[1][:18]) if candc else 0
            header, blanks = Block(number, line, ""), []
        elif not line.startswith("#"):
            yield Block(number, header.header if header else "", line)
            header, blanks = None, []
    if header:
        yield header
    elif last_id and not spaced:
        yield from (Block(blank, "", "") for blank in blanks)


def read_block(block: Block, source: str, index: int) -> Read:
    if not block.derivation:
        if block.header and not block.header.endswith("NUMPARSE=0"):
            return InputError(source, block.line, "no derivation follows this ID line")
        return NoParse(source, index, block.line)
    try:
        return _sentence(block) or NoParse(source, index, block.line)
    except MalformedError as error:
        advice = "repair the line or parse the sentence again"
        return InputError(source, block.line, f"malformed derivation: {error}; {advice}")


def _sentence(block: Block) -> Sentence | None:
    derivation, leaves, notes = _nodes(block.derivation)
    words, tags, indexed, lemmas = zip(*leaves, strict=True)
    if list(words) in _FAILURES:
        return None
    gmb = GMB_MARK.search(block.header) or GMB_MARK.search(block.derivation)
    sentence = ccgbank_sentence(derivation, words, tags, bool(gmb))
    named = _ID.match(block.header)
    return replace(
        sentence,
        id=named[1] if named else "",
        lemmas=lemmas if any(lemmas) else None,
        indexed_categories=indexed if not gmb and "_" in "".join(indexed) else None,
        propositions=read_roles(derivation, notes) if notes else None,
    )


def _nodes(text: str) -> tuple[Tree, list[tuple[str, str, str, str]], dict[int, str]]:
    """The tree, each leaf's word, tag, indexed category and lemma, and the nodes' role notes."""
    labels: list[str] = []
    arities: list[int] = []
    leaves = []
    notes = {}
    unclosed: list[tuple[str, int, str, int]] = []
    finished = 0  # subtrees that have no parent yet
    for label, tag, second, word, note, parent, count, parent_note, other in _TOKEN.findall(text):
        if parent:
            unclosed.append((parent, int(count), parent_note, finished))
            continue
        if label:
            arity, indexed, lemma = 0, note, ""
            if "{" in note:
                indexed = note.partition("{")[0].strip()
            elif len(note.split()) == 3:  # EasyCCG's extended form: entity, chunk, category
                word, lemma, tag, indexed = tag, "" if second in ("X", "XX") else second, word, ""
            leaves.append((word, tag, indexed, lemma))
        elif other == ")" and unclosed:
            label, arity, note, before = unclosed.pop()
            if finished - before != arity or arity not in (1, 2):
                found = finished - before
                raise MalformedError(
                    f"{label} declares {arity} children and has {found}, of at most 2"
                )
        else:
            raise MalformedError(f"found {other!r} where a node such as (<T NP 0 2> should be")
        if "{" in note:
            notes[len(labels)] = note
        labels.append(label)
        arities.append(arity)
        finished += 1 - arity
    if unclosed:
        raise MalformedError(f"the line ends inside {unclosed[-1][0]}")
    if finished != 1:
        raise MalformedError(f"the line holds {finished} derivations")
    return Tree(tuple(labels), tuple(arities)), leaves, notes


def write_auto(sentence: Sentence) -> str:
    """The ID line and the derivation, with head flags and, as in the converted CCGbank, roles."""
    derivation = sentence.derivation
    if derivation is None:
        raise ValueError(f"sentence {sentence.id} has no derivation to write")
    notes = role_notes(derivation, sentence.propositions or ())
    tags = sentence.tags or ("XX",) * len(sentence.words)
    indexed = sentence.indexed_categories or derivation.leaves()
    leaves = zip(tags, sentence.words, indexed, strict=True)
    written: list[str] = []
    for node, children in enumerate(derivation.children()):
        label, note = derivation.labels[node], notes.get(node, "")
        if children:
            head = head_child(label, *(derivation.labels[child] for child in children))
            inside = " ".join(written[-len(children) :])
            written[-len(children) :] = [f"(<T {label} {head} {len(children)}{note}> {inside} )"]
        else:
            tag, word, category = next(leaves)
            written.append(f"(<L {label} {tag} {tag} {escape_word(word)} {category}{note}>)")
    name = re.sub(r"[\s,]", "_", sentence.id)
    return f"ID={name} PARSER=GOLD NUMPARSE=1\n{written[0]}\n"
