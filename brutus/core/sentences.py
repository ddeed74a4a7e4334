"""A parsed sentence, the same whether it came from a treebank or from a parser."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from brutus.core.propositions import Proposition
from brutus.core.trees import Tree

View = Literal["ccg", "cfg", "dependencies"]


@dataclass(frozen=True, slots=True)
class DependencyTree:
    """Each word's head (-1 for the root) and its relation to that head."""

    heads: tuple[int, ...]
    relations: tuple[str, ...]
    enhanced: tuple[tuple[int, int, str], ...] = ()  # UD's (head, dependent, relation)


@dataclass(frozen=True, slots=True)
class Sentence:
    """Words and whatever else is known of them. Every view covers exactly these words."""

    words: tuple[str, ...]  # unescaped, "(" and not "-LRB-"; "" where a corpus has no words
    tags: tuple[str, ...] | None = None
    lemmas: tuple[str, ...] | None = None  # "" for a word whose lemma is unknown
    derivation: Tree | None = None  # in CCGbank's dialect, without indices
    indexed_categories: tuple[str, ...] | None = None  # per word, where the source has indices
    tree: Tree | None = None  # with no root wrapper, traces or function tags
    dependencies: DependencyTree | None = None
    propositions: tuple[Proposition, ...] | None = None  # gold, of verbs; None if never annotated
    fragments: bool = False  # the derivation is pieces glued together
    id: str = ""
    nonverbal: tuple[Proposition, ...] = ()  # gold, of nouns and adjectives; few corpora mark all

    def with_propositions(self, propositions: Sequence[Proposition]) -> Sentence:
        """The sentence with these propositions, each in the field for its kind."""
        return replace(
            self,
            propositions=tuple(p for p in propositions if p.kind == "verb"),
            nonverbal=tuple(p for p in propositions if p.kind != "verb"),
        )

    @property
    def all_propositions(self) -> list[Proposition]:
        """Those of every kind, from left to right."""
        return sorted([*(self.propositions or ()), *self.nonverbal], key=lambda p: p.verb)

    @property
    def views(self) -> frozenset[View]:
        parses: dict[View, object] = {
            "ccg": self.derivation,
            "cfg": self.tree,
            "dependencies": self.dependencies,
        }
        return frozenset(view for view, parse in parses.items() if parse is not None)
