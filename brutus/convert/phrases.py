"""The working tree, which each stage of the conversion reshapes and marks in place."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from brutus.ccg.categories import Category


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


VERBS = names("VB VBD VBG VBN VBP VBZ MD BES HVS")
NOUNS = names("NN NNS NNP NNPS NML NX NAC N CD QP FW ADD GW SYM $ #")
ADJECTIVES = names("JJ JJR JJS ADJP JJP AFX")
ADVERBS = names("RB RBR RBS ADVP")
PREPOSITIONS = names("IN TO RP")
CLAUSES = names("S SQ SINV SBARQ")
WH_PHRASES = names("WHNP WHPP WHADJP WHADVP WDT WP WP$ WRB")

_PUNCTUATION = {
    ",": ",",
    ".": ".",
    ":": ":",
    "NFP": ":",
    "HYPH": "HYPH",
    "``": "LQU",
    "''": "RQU",
    "-LRB-": "LRB",
    "-RRB-": "RRB",
}


@dataclass(slots=True, eq=False)
class Phrase:
    """A constituent, a word (no children), or a gap (no words)."""

    label: str
    start: int
    end: int
    children: list[Phrase] = field(default_factory=list)

    # Evidence
    word: str = ""  # in lower case
    lemma: str = ""
    functions: set[str] = field(default_factory=set)  # Penn's function tags
    roles: dict[int, str] = field(default_factory=dict)  # by the position of their verb
    is_predicate: bool = False  # PropBank annotates this word
    object_end: int | None = None  # of a verb's earliest argument that could be its object
    trace: int | None = None  # where a wh-trace stood among the children

    # Analysis
    head: Phrase | None = None
    is_argument: bool = False
    is_subject: bool = False
    is_coordination: bool = False  # its first and last children are the conjuncts
    form: str = ""  # a verb's feature, where its auxiliary decides it
    wanted: Category | None = None  # what its head asks for, if not its own category
    missing: Category | None = None  # the gap that this clause leaves open for a filler

    @property
    def is_gap(self) -> bool:
        return self.start == self.end

    @property
    def punctuation(self) -> str | None:
        """A punctuation mark's category. Web text tags semicolons and dashes as commas."""
        mark = _PUNCTUATION.get(self.label)
        if mark in (",", ":") and self.word:
            return self.word if self.word in (",", ";") else ":"
        return "HYPH" if self.label == "SYM" and self.word in ("/", "-", "–") else mark

    @property
    def content(self) -> list[Phrase]:
        return [child for child in self.children if not child.punctuation]

    @property
    def head_word(self) -> Phrase:
        return self.head.head_word if self.head else self

    @property
    def head_index(self) -> int:
        return next(at for at, child in enumerate(self.children) if child is self.head)

    @property
    def heads(self) -> list[Phrase]:
        """The head words, one for each conjunct."""
        if self.is_coordination:
            return self.children[0].heads + self.children[-1].heads
        return self.head.heads if self.head else [self]

    @property
    def arguments(self) -> list[Phrase]:
        return [child for child in self.children if child.is_argument]

    @property
    def has_subject(self) -> bool:
        if any(child.is_subject for child in self.children):
            return True
        return self.head is not None and self.head.has_subject

    def walk(self) -> Iterator[Phrase]:
        """Parents first, from left to right."""
        waiting = [self]
        while waiting:
            phrase = waiting.pop()
            yield phrase
            waiting += reversed(phrase.children)

    def words(self) -> list[Phrase]:
        return [phrase for phrase in self.walk() if not phrase.children]

    def group(self, first: int, last: int, label: str, head: Phrase | None = None) -> Phrase:
        """Put the children from `first` to `last`, inclusive, under a new child."""
        members = self.children[first : last + 1]
        group = Phrase(label, members[0].start, members[-1].end, members, head=head)
        if head:
            group.functions, group.roles = head.functions, head.roles
        self.children[first : last + 1] = [group]
        return group

    def splice(self, child: Phrase) -> None:
        """Replace a child by its own children."""
        at = self.children.index(child)
        self.children[at : at + 1] = child.children
