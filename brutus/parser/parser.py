"""Words in; tags, lemmas and all three views out."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import onnxruntime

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
from brutus.parser.inputs import MAX_WORDS, PieceReader
from brutus.parser.lemma_rules import apply_rule
from brutus.parser.vocabulary import Vocabulary

__all__ = ["MAX_WORDS", "Parse", "Parser"]

_RULES_TRIED = 12
_KNOWN_WORD_BONUS = 6.0

Scores = dict[str, Floats]


class Parse(NamedTuple):
    sentence: Sentence
    evidence: Evidence


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every length of sentence
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


class Parser:
    """Sentences run singly: int8 takes its scales from its input, so a batch would share them."""

    def __init__(self, folder: Path) -> None:
        self.vocabulary = msgspec.json.decode((folder / VOCABULARY).read_bytes(), type=Vocabulary)
        self._reader = PieceReader(folder / TOKENIZER)
        self._encoder = _session(folder / ENCODER)
        self._outputs = [output.name for output in self._encoder.get_outputs()]
        self._grammar = read_grammar((folder / GRAMMAR).read_bytes())
        with np.load(folder / HEADS) as arrays:
            self._weights = dict(arrays)
        self._verb_heads = VerbHeads(
            _session(folder / ROLES),
            [tag.removeprefix("B-") for tag in self.vocabulary.role_tags[1::2]],
            dict(zip(self.vocabulary.rolesets, self._weights["rolesets.weight"], strict=True)),
        )

    def encode(self, words: Sequence[str]) -> Scores:
        """Every head's scores for 1 to `MAX_WORDS` words."""
        outputs = self._encoder.run(self._outputs, {"rows": self._reader.rows(words)[None]})
        return {name: output[0] for name, output in zip(self._outputs, outputs, strict=True)}

    def parse(self, words: Sequence[str]) -> Parse:
        scores = self.encode(words)
        tags = tuple(self.vocabulary.tags[tag] for tag in scores["tags"].argmax(1).tolist())
        heads = best_heads(scores["arcs"])
        derivation, full = best_derivation(
            self._grammar, scores["supertags"], scores["spans"], heads
        )
        relations = self._labels("relations", scores["dependents"] + scores["governors"][heads + 1])
        sentence = Sentence(
            words=tuple(words),
            tags=tags,
            lemmas=self._lemmas(words, scores["lemma_rules"]),
            derivation=derivation,
            tree=self._tree(tags, scores),
            dependencies=DependencyTree(tuple(heads.tolist()), tuple(relations)),
            fragments=not full,
        )
        evidence = Evidence(
            self._verb_heads,
            verbs=scores["verbs"],
            spans=scores["spans"],
            senses=scores["senses"],
            role_vectors=scores["role_vectors"],
        )
        return Parse(sentence, evidence)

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

    def _lemmas(self, words: Sequence[str], logits: Floats) -> tuple[str, ...]:
        rules, lemmas = self.vocabulary.lemma_rules, []
        for place, best in enumerate(logits.argmax(1).tolist()):
            word = words[place]
            lemma = apply_rule(rules[best], word)
            if not lemma or not (rules[best].endswith("||") or self._reader.knows(lemma)):
                lemma = self._likeliest_word(word, logits[place])
            lemmas.append(lemma)
        return tuple(lemmas)

    def _likeliest_word(self, word: str, logits: Floats) -> str:
        """The encoder sees little of spelling, so an edit that gives a known word is preferred."""
        scores = {}
        for rule in np.argsort(logits)[-_RULES_TRIED:].tolist():
            if lemma := apply_rule(self.vocabulary.lemma_rules[rule], word):
                known = lemma.lower() != word.lower() and self._reader.knows(lemma)
                scores[lemma] = logits[rule] + _KNOWN_WORD_BONUS * known
        return max(scores, key=scores.__getitem__, default=word)
