"""Words in; tags, lemmas and all three views out."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from brutus.core.arrays import Floats
from brutus.core.sentences import DependencyTree, Sentence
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

_GROUPS_AT_ONCE = 32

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
        groups = self._encoder.groups(map(len, sentences))
        # Each step runs over many sentences in turn, or it would push the others out of the cache.
        while some := list(islice(groups, _GROUPS_AT_ONCE)):
            encoded = [self.encode([sentences[place] for place in group]) for group in some]
            places = list(chain.from_iterable(some))
            decoded = self._decoded([sentences[place] for place in places], encoded)
            parses.update(zip(places, decoded, strict=True))
        return [parses[place] for place in range(len(sentences))]

    def encode(self, sentences: Sequence[Sequence[str]]) -> Scores:
        """Every head's scores, for a group of sentences of one length."""
        if self._encoder.first_input == "rows":
            return self._encoder.run(rows=self._reader.rows(sentences))
        return self._encoder.run(spellings=self._reader.spellings(sentences))

    def _decoded(self, sentences: Sequence[Sequence[str]], groups: list[Scores]) -> Iterator[Parse]:
        own = {name: [row for group in groups for row in group[name]] for name in groups[0]}
        heads, brackets = list(map(best_heads, own["arcs"])), list(map(best_brackets, own["spans"]))
        derivations = list(
            map(
                best_derivation,
                repeat(self._grammar),
                own["supertags"],
                own["spans"],
                heads,
                brackets,
            )
        )
        lemmas = list(map(self._lemmatizer.lemmas, sentences, own["lemma_rules"]))
        tags = _named(self.vocabulary.tags, np.concatenate(own["tags"]))
        relations = self._pair_labels(
            "relations",
            own["dependents"],
            [vectors[above + 1] for vectors, above in zip(own["governors"], heads, strict=True)],
        )
        starts, ends = zip(*brackets, strict=True)
        chains = self._pair_labels(
            "brackets",
            [vectors[at] for vectors, at in zip(own["bracket_starts"], starts, strict=True)],
            [vectors[at - 1] for vectors, at in zip(own["bracket_ends"], ends, strict=True)],
        )
        for row, words in enumerate(sentences):
            its_tags, (derivation, full) = tuple(islice(tags, len(words))), derivations[row]
            spans = starts[row].tolist(), ends[row].tolist(), islice(chains, len(starts[row]))
            sentence = Sentence(
                words=tuple(words),
                tags=its_tags,
                lemmas=lemmas[row],
                derivation=derivation,
                tree=tree_of(its_tags, zip(*spans, strict=True)),
                dependencies=DependencyTree(
                    tuple(heads[row].tolist()), tuple(islice(relations, len(words)))
                ),
                fragments=not full,
            )
            scores = (own[name][row] for name in Evidence._fields[1:])
            yield Parse(sentence, Evidence(self._verb_heads, *scores))

    def _pair_labels(self, head: str, firsts: list[Floats], seconds: list[Floats]) -> Iterator[str]:
        pairs = np.maximum(np.concatenate(firsts) + np.concatenate(seconds), 0)
        logits = pairs @ self._weights[f"{head}.weight"].T + self._weights[f"{head}.bias"]
        return _named(getattr(self.vocabulary, head), logits)


def _named(labels: Sequence[str], logits: Floats) -> Iterator[str]:
    return map(labels.__getitem__, logits.argmax(1).tolist())
