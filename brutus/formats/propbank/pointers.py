"""PropBank's pointers into raw trees, in the first release's format and the unified one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from brutus.core.errors import InputError
from brutus.core.propositions import Argument, Proposition, kind_of_tag
from brutus.core.trees import Span
from brutus.formats.parses.penn import EMPTY, Node

_POINTER = re.compile(r"(\d+:\d+(?:[*,;]\d+:\d+)*)-(rel|LINK|ARGM-[A-Z]{3}|ARG[\dAM])\b\S*", re.I)
_PUNCTUATION = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-"})
_FIRST_POINTER = {"first": 6, "unified": 7}


class Instance(NamedTuple):
    """One line: a predicate, and for each of its labels a pointer such as `0:1*5:1`."""

    document: str
    sentence: int
    terminal: int  # counting empty elements
    roleset: str
    pointers: tuple[tuple[str, str], ...]
    source: str
    line: int


def read_propbank(lines: Iterable[str], source: str) -> Iterator[Instance | InputError]:
    for line, text in enumerate(lines, 1):
        fields = text.lstrip("\ufeff").split()
        if not fields:
            continue
        first = _FIRST_POINTER["first" if "." in "".join(fields[4:5]) else "unified"]
        if len(fields) <= first or not (fields[1] + fields[2]).isdecimal():
            cause = "expected a file, sentence, terminal, annotator, roleset and pointers"
            yield InputError(source, line, cause)
        elif bad := [field for field in fields[first:] if not _POINTER.fullmatch(field)]:
            yield InputError(source, line, f"{bad[0][:40]!r} is not a pointer like 0:1-ARG0")
        else:
            found = _POINTER.findall(" ".join(fields[first:]))
            pointers = tuple((label.upper(), pointer) for pointer, label in found)
            place = fields[0], int(fields[1]), int(fields[2])
            yield Instance(*place, fields[first - 2], pointers, source, line)


def resolve(instances: Iterable[Instance], raw: Node) -> tuple[Proposition, ...]:
    """The propositions of a tree, with spans over its words as CoNLL-2005 has them."""
    tree = _IndexedTree(raw)
    propositions: dict[int, Proposition] = {}
    for instance in instances:
        try:
            verb = tree.node(f"{instance.terminal}:0")
            arguments = _arguments(instance, tree, verb)
        except LookupError as error:
            cause = f"{error.args[0]}; these labels may be for another release of the treebank"
            raise InputError(instance.source, instance.line, cause) from error
        if kind := kind_of_tag(verb.label):
            position = tree.spans[verb][0]
            propositions[position] = Proposition(position, instance.roleset, arguments, kind)
    return tuple(propositions[position] for position in sorted(propositions))


class _IndexedTree:
    def __init__(self, raw: Node) -> None:
        nodes = list(raw.walk())
        self.terminals = raw.leaves()
        self.parents = {child: node for node in nodes for child in node.children}
        self.antecedents = {node.index: node for node in nodes if node.children}
        self.tags: list[str] = []
        self.spans: dict[Node, Span] = {}
        for leaf in self.terminals:
            start = len(self.tags)
            self.tags += [] if leaf.label == EMPTY else [leaf.label]
            self.spans[leaf] = start, len(self.tags)
        for node in reversed(nodes):
            if node.children:
                self.spans[node] = self.spans[node.children[0]][0], self.spans[node.children[-1]][1]

    def node(self, pointer: str) -> Node:
        terminal, height = map(int, pointer.split(":"))
        path = list(self.path(self.terminals[terminal])) if terminal < len(self.terminals) else []
        if height > len(path) or not path:
            raise LookupError(f"the tree has no node {pointer}")
        return path[min(height, len(path) - 1)]  # the root wrapper stands for the root

    def path(self, node: Node) -> Iterator[Node]:
        yield node
        while node in self.parents:
            yield (node := self.parents[node])

    def words(self, node: Node) -> set[int]:
        return set(range(*self.spans[node]))

    def antecedent(self, node: Node) -> Node | None:
        """What an empty node is coindexed with."""
        index = None if self.words(node) else node.leaves()[-1].index
        return None if index is None else self.antecedents.get(index)


def _arguments(instance: Instance, tree: _IndexedTree, verb: Node) -> tuple[Argument, ...]:
    labelled = [
        (label, [tree.node(pointer) for pointer in re.split("[*,;]", pointers)])
        for label, pointers in instance.pointers
    ]
    links = [nodes for label, nodes in labelled if label == "LINK"]
    taken = tree.words(verb)
    found: list[tuple[str, set[int]]] = []
    for role, nodes in labelled:
        if role in ("REL", "LINK"):
            continue
        overt = [node for node in _chain(nodes, links, tree) if tree.words(node)]
        relatives = [node for node in overt if node.label.startswith("WH")]
        if len(relatives) == len(overt):
            relatives = []
        for name, members in (
            (role, [node for node in overt if node not in relatives]),
            (f"R-{role}", relatives),
        ):
            found.append((name, {word for node in members for word in _beside(verb, node, tree)}))
    arguments: list[Argument] = []
    for role, words in sorted(found, key=lambda pair: len(pair[1])):
        runs = _runs(sorted(words - taken), tree.tags)
        taken |= {word for run in runs for word in range(*run)}
        continued = role if role.startswith("R-") else f"C-{role}"
        arguments += [Argument(continued if i else role, *run) for i, run in enumerate(runs)]
    return tuple(sorted(arguments, key=lambda argument: argument.start))


def _chain(nodes: Sequence[Node], links: Sequence[list[Node]], tree: _IndexedTree) -> list[Node]:
    """These nodes and all that links and traces join to them."""
    chain = list(nodes)
    for node in chain:
        joined = [member for link in links if node in link for member in link]
        if not any(tree.words(member) for member in chain):
            joined += filter(None, [tree.antecedent(node)])
        chain += [member for member in joined if member not in chain]
    return chain


def _beside(verb: Node, node: Node, tree: _IndexedTree) -> set[int]:
    """A node's words, less the verb's own clause where the node wraps round that."""
    path = list(tree.path(verb))
    if node not in path:
        return tree.words(node)
    below = path[: path.index(node)] or [verb]
    clause = next((above for above in below if above.category == "PRN"), below[-1])
    return tree.words(node) - tree.words(clause)


def _runs(words: Sequence[int], tags: Sequence[str]) -> list[Span]:
    """The runs of adjacent words that hold more than punctuation."""
    runs: list[Span] = []
    for word in words:
        start = runs.pop()[0] if runs and runs[-1][1] == word else word
        runs.append((start, word + 1))
    return [(start, end) for start, end in runs if not _PUNCTUATION.issuperset(tags[start:end])]
