"""Bracketed trees: the Penn Treebank's, and those of Charniak's and other parsers."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from brutus.core.documents import NoParse
from brutus.core.errors import InputError
from brutus.core.sentences import Sentence
from brutus.core.settings.reading import MAX_NESTING
from brutus.core.trees import Tree
from brutus.formats.parses.errors import MalformedError
from brutus.formats.parses.escapes import unescape_word

ROOT_LABELS = frozenset({"", "S1", "ROOT", "TOP"})
EMPTY = "-NONE-"
UNNAMED = "FRAG"  # for a node with no category, such as a root wrapper with several children

_TOKEN = re.compile(r"[()]|[^() \t\r\n]+")
_OPENING = re.compile(r"\(\s*([^()\s]*)")
_NBEST_HEADER = re.compile(r"(\d{1,9})\s+\S+")
_SCORES_OR_COPYRIGHT = re.compile(r"(\s*-?(\d+\.?\d*(e[-+]?\d+)?|inf|nan)\b){1,3}|\*x\*.*")
_AUXILIARY_FORMS = {
    "VBZ": "is 's has does needs",
    "VBD": "was were had 'd did",
    "VBN": "been done",
    "VB": "be",
}
_AUXILIARY_TAGS = {word: tag for tag, words in _AUXILIARY_FORMS.items() for word in words.split()}


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """A raw tree, with its traces and function tags. A leaf has a `word`, and a tag as label."""

    label: str
    children: tuple[Node, ...] = ()
    word: str | None = None

    @property
    def category(self) -> str:
        """`NP` for `NP-SBJ-1`, `NP=2` and `NP|QP`."""
        if self.word is not None:
            return self.label
        return re.split(r"[-=|*]", self.label, maxsplit=1)[0] or UNNAMED

    @property
    def function_tags(self) -> frozenset[str]:
        """`LOC` and `PRD` for `PP-LOC-PRD-1`."""
        return frozenset(re.findall(r"-([A-Z]+)", self.label) if self.word is None else ())

    @property
    def index(self) -> int | None:
        """1 for `NP-SBJ-1`, and for the leaf `*T*-1` that refers to it."""
        marked = self.word if self.label == EMPTY else self.label
        found = re.search(r"-(\d+)(=\d+)?$", marked or "")
        return int(found[1]) if found else None

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first and from left to right."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    def bottom_up(self) -> list[Node]:
        """This node and all below it, children first and from left to right."""
        nodes, waiting = [], [self]
        while waiting:
            nodes.append(waiting.pop())
            waiting += nodes[-1].children
        return nodes[::-1]

    def leaves(self) -> list[Node]:
        """The leaves, empty elements included."""
        return [node for node in self.walk() if node.word is not None]

    def without(self, tag: str) -> Node | None:
        """This tree less the leaves with this tag, and the nodes that held nothing else."""
        kept: dict[Node, Node | None] = {}
        for node in self.bottom_up():
            if node.word is not None:
                kept[node] = None if node.label == tag else node
            else:
                children = tuple(filter(None, map(kept.get, node.children)))
                kept[node] = Node(node.label, children) if children else None
        return kept[self]


def read_raw_trees(
    lines: Iterable[str], source: str
) -> Iterator[tuple[int, Node | InputError | NoParse]]:
    """Each sentence's first line and its tree, less the root wrapper. Of n-best lists, the best."""
    index = runners_up = 0
    awaiting_best = False
    for line, text in _split_trees(lines):
        items: list[Node | InputError | NoParse]
        if text.startswith("("):
            if runners_up and not awaiting_best:
                runners_up -= 1
                continue
            awaiting_best = False
            try:
                items = [_unwrap(root) or NoParse(source, index, line) for root in _parse(text)]
            except MalformedError as error:
                items = [InputError(source, line, f"malformed tree: {error}")]
        elif not awaiting_best and not runners_up and (header := _NBEST_HEADER.fullmatch(text)):
            count = int(header[1])
            runners_up, awaiting_best = max(count - 1, 0), count > 0
            items = [] if count else [NoParse(source, index, line)]
        elif _SCORES_OR_COPYRIGHT.fullmatch(text):
            items = []
        else:
            items = [InputError(source, line, f"expected a bracketed tree, not {text[:40]!r}")]
        index += len(items)
        yield from ((line, item) for item in items)


def locate_penn(
    lines: Iterable[str], source: str
) -> Iterator[tuple[int, Sentence | InputError | NoParse]]:
    """Each sentence's first line, and the sentence with its words, tags and bare tree."""
    for line, item in read_raw_trees(lines, source):
        yield line, sentence_of(item) if isinstance(item, Node) else item


def sentence_of(raw: Node, id: str = "") -> Sentence:
    """The words, tags and bare tree of a raw tree that has at least one word."""
    words: list[str] = []
    labels: list[str] = []
    arities: list[int] = []
    kept: set[Node] = set()
    for node in raw.bottom_up():
        arity = sum(child in kept for child in node.children)
        if node.label == EMPTY or (node.word is None and not arity):
            continue
        label = node.category
        if node.word is not None:
            words.append(node.word)
            if label in ("AUX", "AUXG"):
                label = _auxiliary_tag(node, labels, arities)
        labels.append(label)
        arities.append(arity)
        kept.add(node)
    tree = Tree(tuple(labels), tuple(arities))
    return Sentence(tuple(words), tuple(tree.leaves()), tree=tree, id=id)


def _split_trees(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each tree's text, and each line between trees. An unbalanced tree spares the next one."""
    pieces: list[str] = []
    first = depth = 0
    root = None
    for number, line in enumerate(lines, 1):
        text = line.strip().lstrip("\ufeff")
        if not text:
            continue
        opening = _OPENING.match(text)
        label = opening[1] if opening else None
        indented = line[0].isspace()
        if depth > 0:
            begins = not indented and opening is not None and label in ROOT_LABELS | {root}
        else:
            begins = not indented or label in ROOT_LABELS or root is None or not opening
        if begins:
            if pieces:
                yield first, " ".join(pieces)
            pieces, first, depth, root = [], number, 0, label
        pieces.append(text)
        if root is not None:
            depth += text.count("(") - text.count(")")
    if pieces:
        yield first, " ".join(pieces)


def _parse(text: str) -> list[Node]:
    roots: list[Node] = []
    unclosed: list[list[Node | str]] = []
    for token in _TOKEN.findall(text):
        if token == "(":
            unclosed.append([])
            if len(unclosed) > MAX_NESTING + 1:  # the root wrapper does not count
                raise MalformedError(
                    f"it is over {MAX_NESTING} levels deep; look for a missing ')'"
                )
        elif not unclosed:
            raise MalformedError(f"{token[:40]!r} follows its last bracket; look for an extra ')'")
        elif token != ")":
            unclosed[-1].append(token)
        else:
            node = _node(unclosed.pop())
            if unclosed:
                unclosed[-1].append(node)
            else:
                roots.append(node)
    if unclosed:
        raise MalformedError(
            f"{len(unclosed)} of its brackets are never closed; add the missing ')'"
        )
    return roots


def _node(parts: list[Node | str]) -> Node:
    names = [part for part in parts if isinstance(part, str)]
    children = tuple(part for part in parts if isinstance(part, Node))
    if len(names) == 2 and not children:
        return Node(names[0], word=unescape_word(names[1]))
    if len(names) > 1 or (names and parts[0] != names[0]):
        raise MalformedError(f"{names[-1][:40]!r} has no tag; write each word as (TAG word)")
    if names and not children and names[0] not in ROOT_LABELS:
        raise MalformedError(f"({names[0][:40]}) is empty; write each word as (TAG word)")
    return Node(names[0] if names else "", children)


def _unwrap(root: Node) -> Node | None:
    """The tree inside the root wrapper, or None where a parser gave up."""
    node = root
    while node.label in ROOT_LABELS and len(node.children) == 1:
        node = node.children[0]
    # Charniak's parser puts all the words of a sentence that it cannot parse right under one S.
    flat = root.label == "S1" and node.label == "S" and not any(c.children for c in node.children)
    if flat or all(leaf.label == EMPTY for leaf in node.leaves()):
        return None
    return Node(UNNAMED, node.children) if node.label in ROOT_LABELS else node


def _auxiliary_tag(leaf: Node, labels: list[str], arities: list[int]) -> str:
    """The treebank's tag for Charniak's `AUX` or `AUXG`, given the nodes that precede it."""
    if leaf.label == "AUXG":
        return "VBG"
    word = (leaf.word or "").lower()
    earlier = zip(reversed(labels), reversed(arities), strict=True)
    previous = next((label for label, arity in earlier if not arity and label != "RB"), "")
    if word == "had" and previous.startswith("VB"):
        return "VBN"
    return _AUXILIARY_TAGS.get(word, "VB" if previous in ("MD", "TO", "VBD", "VBZ") else "VBP")
