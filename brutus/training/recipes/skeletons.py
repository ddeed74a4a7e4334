"""Words for PropBank's skeletons, which have tags, trees and roles but no text.

A predicate's word follows from its roleset and tag. Every other chunk, which is a run of words
under one node, is borrowed from a treebank's chunk with the same tags in the most similar place.
The result is nonsense, but it has the syntax of news and the arguments of each roleset.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from brutus.core.propositions import Proposition
from brutus.core.sentences import Sentence
from brutus.formats.propbank.frames import Roleset
from brutus.model.inflection import IRREGULAR_VERBS
from brutus.text.spelling import plain

_MARKS = {",": ",", ".": ".", "``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")"}
_FIXED = _MARKS | {"$": "$", "HYPH": "-", "POS": "'s", "TO": "to"}
_RATES = ("share", "share", "share", "year", "month", "barrel", "ton", "day")  # $ 46 a share
_DOUBT = 3  # a place with this many chunks is passed over half the time, for variety


class _Chunk(NamedTuple):
    start: int
    tags: tuple[str, ...]
    places: list[Hashable]  # descriptions of where it stands, the most exact first


class SkeletonFiller:
    def __init__(self, treebank: Iterable[Sentence], frames: Sequence[Roleset]) -> None:
        """`treebank` lends its words, and the examples of `frames` their prepositions."""
        self._frames = {roleset.id: roleset for roleset in frames}
        self._chunks: dict[Hashable, list[tuple[str, ...]]] = defaultdict(list)
        self._forms: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._seen: Counter[str] = Counter()
        for sentence in treebank:
            self._borrow(sentence)
        prepositions = {words[0] for words in self._chunks[("IN",), "PP"]} - {"that", "if"}
        for example in (example for roleset in frames for example in roleset.examples):
            self._seen.update(example.words)
            [proposition] = example.all_propositions
            for argument in proposition.arguments:
                if (word := example.words[argument.start].lower()) in prepositions:
                    for place in self._role_places(proposition, argument.role, 0)[:2]:
                        self._chunks[("IN",), "PP", place].append((word,))

    def fill(self, skeleton: Sentence, copies: int, rng: random.Random) -> Iterator[Sentence]:
        """The skeleton with words, which differ in each copy."""
        chunks, tags = self._chunks_of(skeleton), skeleton.tags or ()
        for _ in range(copies):
            words = [word for chunk in chunks for word in self._draw(chunk, rng)]
            for at, tag in enumerate(tags):
                words[at] = _FIXED.get(tag, words[at])
                if tags[at - 1 : at + 1] == ("CD", "NN") and rng.random() < 0.6:
                    words[at] = "%"
                elif tags[at - 2 : at + 1] == ("CD", "DT", "NN"):
                    words[at - 1 : at + 1] = "a", rng.choice(_RATES)
            for proposition in skeleton.all_propositions:
                word, *particles = self._predicate(proposition, tags[proposition.verb], rng)
                words[proposition.verb] = word
                near = range(proposition.verb + 1, min(proposition.verb + 6, len(tags)))
                for at, particle in zip(
                    (n for n in near if tags[n] == "RP"), particles, strict=False
                ):
                    words[at] = particle
            first = int(words[0] == '"' and len(words) > 1)
            words[first] = words[first][:1].upper() + words[first][1:]
            yield replace(skeleton, words=tuple(words))

    def _borrow(self, sentence: Sentence) -> None:
        tags = sentence.tags or ()
        words = [_cased(plain(word), tag) for word, tag in zip(sentence.words, tags, strict=True)]
        self._seen.update(words)
        for start, own, places in self._chunks_of(sentence):
            for place in places:
                self._chunks[place].append(tuple(words[start : start + len(own)]))
        for word, tag in zip(words, tags, strict=True):
            self._chunks[tag].append((word,))
        for proposition in sentence.all_propositions:
            if (word := words[proposition.verb]).isalpha():
                self._forms[proposition.roleset, tags[proposition.verb]].append(word)

    def _chunks_of(self, sentence: Sentence) -> list[_Chunk]:
        tree, tags = sentence.tree, sentence.tags
        assert tree is not None and tags is not None
        parent = {child: node for node, own in enumerate(tree.children()) for child in own}
        leaves = [node for node, arity in enumerate(tree.arities) if not arity]
        label = dict(enumerate(tree.labels))
        # The shortest argument that holds a word is written last.
        arguments = [(a, p) for p in sentence.all_propositions for a in p.arguments]
        arguments.sort(key=lambda pair: pair[0].start - pair[0].end)
        holder = {word: pair for pair in arguments for word in range(pair[0].start, pair[0].end)}

        def group(word: int) -> Hashable:
            is_alone = tags[word] in _MARKS or tags[word].startswith(("VB", "MD"))
            return parent.get(leaves[word], -1), word if is_alone else None

        chunks: list[_Chunk] = []
        for _, run in groupby(range(len(tags)), group):
            start, *rest = run
            own, node = tags[start : start + 1 + len(rest)], parent.get(leaves[start], -1)
            shape = own, label.get(node)
            places: list[Hashable] = []
            if start in holder:
                argument, proposition = holder[start]
                rank = sum(chunk.start >= argument.start for chunk in chunks[-2:])
                if rank < 2:
                    places += self._role_places(proposition, argument.role, rank)
            following = tags[start + len(own) : start + len(own) + 1]
            places.append((label.get(parent.get(node, -1)), tags[start - 1 : start], following))
            chunks.append(_Chunk(start, own, [*((*shape, place) for place in places), shape]))
        return chunks

    def _role_places(self, proposition: Proposition, role: str, rank: int) -> list[Hashable]:
        frame = self._frames.get(proposition.roleset)
        function = frame.functions.get(role) if frame else None
        return [
            ("roleset", proposition.roleset, proposition.kind == "verb", role, rank),
            ("function", function, proposition.kind == "verb", role, rank),
            ("role", role, rank),
        ]

    def _draw(self, chunk: _Chunk, rng: random.Random) -> Sequence[str]:
        # A preposition tells the role, so it is worth more than variety.
        doubt = 0 if chunk.tags == ("IN",) else _DOUBT
        for place in chunk.places:
            found = self._chunks.get(place)
            if found and rng.random() * (len(found) + doubt) < len(found):
                return rng.choice(found)
        return [rng.choice(self._chunks.get(tag) or [("*",)])[0] for tag in chunk.tags]

    def _predicate(self, proposition: Proposition, tag: str, rng: random.Random) -> list[str]:
        """Its word, and any particles."""
        name = proposition.roleset.partition(".")[0]
        frame = self._frames.get(proposition.roleset)
        lemmas = getattr(frame, f"{proposition.kind}s", ()) or [name]
        if proposition.kind != "verb":  # the commonest is likeliest to be the one meant
            name = rng.choices(lemmas, [self._seen[lemma] + 0.1 for lemma in lemmas])[0]
        lemma, *particles = (name if name in lemmas else lemmas[0]).split("_")
        forms = self._forms.get((proposition.roleset, tag))
        return [rng.choice(forms) if forms else self._inflected(lemma, tag), *particles]

    def _inflected(self, lemma: str, tag: str) -> str:
        ending = {"VBD": "ed", "VBN": "ed", "VBG": "ing", "VBZ": "s", "NNS": "s"}.get(tag)
        if ending is None:
            return _cased(lemma, tag)
        if ending == "ed" and (forms := [f for f, own in IRREGULAR_VERBS.items() if own == lemma]):
            return forms[0 if tag == "VBD" else -1]
        stem = lemma if ending == "ing" else re.sub("(?<=[^aeiou])y$", "ie", lemma)
        if ending == "s":
            return stem + ("es" if re.search("([sxz]|[cs]h)$", stem) else "s")
        stem = re.sub("e$" if ending == "ed" else "(?<=[^e])e$", "", stem)
        return max(stem + ending, lemma + lemma[-1:] + ending, key=self._seen.__getitem__)


def _cased(word: str, tag: str) -> str:
    """As the word would be written in the middle of a sentence."""
    if tag.startswith("NNP") or word in ("i", "I"):
        return word[:1].upper() + word[1:]
    return word.lower()
