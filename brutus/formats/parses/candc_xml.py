"""The XML that the C&C parser writes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from xml.parsers import expat

from brutus.core.documents import NoParse
from brutus.core.errors import InputError
from brutus.core.sentences import Sentence
from brutus.core.trees import Tree
from brutus.formats.parses.auto import Read
from brutus.formats.parses.ccg_dialects import ccgbank_sentence
from brutus.formats.parses.errors import MalformedError


def read_candc_xml_entries(lines: Iterable[str], source: str) -> Iterator[tuple[int, Read]]:
    """Each `<ccg>` element's first line, and its sentence. Broken XML is one last error."""
    reader = _Reader(source)
    try:
        for line in lines:
            reader.feed(line)
            yield from reader.take()
        reader.parser.Parse("", True)
    except expat.ExpatError as error:
        yield from reader.take()
        cause = f"broken XML ({expat.ErrorString(error.code)}); nothing after it can be read"
        number = reader.skipped + error.lineno
        yield number, InputError(source, number, cause)
        return
    yield from reader.take()
    if reader.root != "candc" and not reader.count:
        yield 1, InputError(source, 1, f"this is not C&C's XML: its root is <{reader.root}>")


class _Reader:
    def __init__(self, source: str) -> None:
        self.source, self.root = source, ""
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.open, self.close
        self.started = False
        self.skipped = self.count = self.line = 0
        self.done: list[tuple[int, Read]] = []
        self.nodes: list[tuple[dict[str, str], int]] = []  # attributes and arity, in post-order
        self.unclosed: list[dict[str, str]] = []
        self.children = [0]  # of the sentence and of each unclosed node

    def feed(self, line: str) -> None:
        self.started = self.started or bool(line.strip())
        if self.started:  # XML allows nothing before its declaration
            self.parser.Parse(line.rstrip("\r\n") + "\n")
        else:
            self.skipped += 1

    def take(self) -> list[tuple[int, Read]]:
        done, self.done = self.done, []
        return done

    def open(self, name: str, attributes: dict[str, str]) -> None:
        self.root = self.root or name
        if name == "ccg":
            self.line = self.skipped + self.parser.CurrentLineNumber
        elif name in ("rule", "lf"):
            self.children[-1] += 1
            self.children.append(0)
            self.unclosed.append(attributes)

    def close(self, name: str) -> None:
        if name in ("rule", "lf"):
            self.nodes.append((self.unclosed.pop(), self.children.pop()))
        elif name == "ccg" and not self.unclosed:
            self.done.append((self.line, self.read()))
            self.count += 1
            self.nodes, self.children = [], [0]

    def read(self) -> Read:
        # With no derivation, C&C writes either nothing or the bare words.
        if not self.nodes or (self.children[0] > 1 and not any(n for _, n in self.nodes)):
            return NoParse(self.source, self.count, self.line)
        try:
            return self.sentence()
        except MalformedError as error:
            return InputError(self.source, self.line, f"malformed derivation: {error}")

    def sentence(self) -> Sentence:
        arities = tuple(arity for _, arity in self.nodes)
        if self.children[0] > 1 or max(arities) > 2:
            raise MalformedError("a <ccg> holds one tree, and a <rule> one or two children")
        leaves = [node for node, arity in self.nodes if not arity]
        for name, nodes in ("cat", [node for node, _ in self.nodes]), ("word", leaves):
            if any(name not in node for node in nodes):
                raise MalformedError(f"a node lacks its {name!r} attribute")
        sentence = ccgbank_sentence(
            Tree(tuple(node["cat"] for node, _ in self.nodes), arities),
            [leaf["word"] for leaf in leaves],
            [leaf.get("pos", "XX") for leaf in leaves],
        )
        lemmas = tuple(leaf.get("lemma", "") for leaf in leaves)
        return replace(sentence, lemmas=lemmas if any(lemmas) else None)
