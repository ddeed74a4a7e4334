"""Words in; tags, lemmas and all three views out."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from brutus.core.arrays import Floats
from brutus.core.sentences import DependencyTree, Sentence
from brutus.core.trees import Tree
from brutus.parser.brackets import tree_of
from brutus.parser.decoders.ccg import best_derivation
from brutus.parser.decoders.cfg import best_brackets
from brutus.parser.decoders.dependency import best_heads
from brutus.parser.decoders.grammar import read_grammar
from brutus.parser.evidence import Evidence, VerbHeads
from brutus.parser.folder import ENCODER, GRAMMAR, HEADS, ROLES, TOKENIZER, VOCABULARY
from brutus.parser.graph import Graph
from brutus.parser.inputs import MAX_WORDS, PieceReader
from brutus.parser.lemmatizer import Lemmatizer
from brutus.parser.vocabulary import Vocabulary

__all__ = ["MAX_WORDS", "Parse", "Parser"]

Scores = dict[str, Floats]


class Parse(NamedTuple):
    sentence: Sentence
    evidence: Evidence


class Parser:
    def __init__(self, folder: Path) -> None:
        self.vocabulary = msgspec.json.decode((folder / VOCABULARY).read_bytes(), type=Vocabulary)
        self._reader = PieceReader(folder / TOKENIZER)
        self._encoder = Graph(folder / ENCODER)
        self._grammar = read_grammar((folder / GRAMMAR).read_bytes())
        with np.load(folder / HEADS) as arrays:
            self._weights = dict(arrays)
        rolesets = self._weights["rolesets.weight"]
        self._verb_heads = VerbHeads(Graph(folder / ROLES), self.vocabulary, rolesets)
        self._lemmatizer = Lemmatizer(self.vocabulary.lemma_rules, self._reader.knows)

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Parse]:
        """Each has 1 to `MAX_WORDS` words, and gets the parse that it would get alone."""
        parses: dict[int, Parse] = {}
        for group in self._encoder.groups(map(len, sentences)):
            own = [sentences[place] for place in group]
            parses.update(zip(group, self._decoded(own, self.encode(own)), strict=True))
        return [parses[place] for place in range(len(sentences))]

    def encode(self, sentences: Sequence[Sequence[str]]) -> Scores:
        """Every head's scores, for a group of sentences of one length."""
        if self._encoder.first_input == "rows":
            return self._encoder.run(rows=self._reader.rows(sentences))
        return self._encoder.run(spellings=self._reader.spellings(sentences))

    def _decoded(self, sentences: Sequence[Sequence[str]], group: Scores) -> Iterator[Parse]:
        for row, words in enumerate(sentences):
            scores = {name: values[row] for name, values in group.items()}
            tags = tuple(self.vocabulary.tags[tag] for tag in scores["tags"].argmax(1).tolist())
            heads = best_heads(scores["arcs"])
            derivation, full = best_derivation(
                self._grammar, scores["supertags"], scores["spans"], heads
            )
            relations = self._labels(
                "relations", scores["dependents"] + scores["governors"][heads + 1]
            )
            sentence = Sentence(
                words=tuple(words),
                tags=tags,
                lemmas=self._lemmatizer.lemmas(words, scores["lemma_rules"]),
                derivation=derivation,
                tree=self._tree(tags, scores),
                dependencies=DependencyTree(tuple(heads.tolist()), tuple(relations)),
                fragments=not full,
            )
            yield Parse(
                sentence, Evidence(self._verb_heads, *(scores[n] for n in Evidence._fields[1:]))
            )

    def _tree(self, tags: Sequence[str], scores: Scores) -> Tree:
        starts, ends = best_brackets(scores["spans"])
        vectors = scores["bracket_starts"][starts] + scores["bracket_ends"][ends - 1]
        chains = self._labels("brackets", vectors)
        return tree_of(tags, zip(starts.tolist(), ends.tolist(), chains, strict=True))

    def _labels(self, head: str, pairs: Floats) -> list[str]:
        logits = np.maximum(pairs, 0) @ self._weights[f"{head}.weight"].T
        best = (logits + self._weights[f"{head}.bias"]).argmax(1)
        labels = getattr(self.vocabulary, head)
        return [labels[label] for label in best.tolist()]
