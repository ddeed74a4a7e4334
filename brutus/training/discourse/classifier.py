"""Fitting the types of names, on WikiGold, MASC, GUM and the labelled articles."""

import json
import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from brutus.discourse.names.classifier import (
    ORGANIZATION,
    OTHER,
    PERSON,
    PLACE,
    TYPES,
    context_features,
    listed_type,
    same_names,
    spelling_features,
)
from brutus.discourse.names.finding import find_names
from brutus.discourse.view import View
from brutus.training.discourse.articles import Article

_TYPES = {
    **dict.fromkeys(("person", "PER"), PERSON),
    **dict.fromkeys(("organization", "org", "ORG"), ORGANIZATION),
    **dict.fromkeys(("place", "location", "LOC"), PLACE),
}
_MASC_GENRES = ("newspaper", "journal", "essays", "govt-docs", "letters", "blog", "non-fiction")
_GUM_MARK = re.compile(r"\((\d+)-([a-z]+)[^()]*(\))?|(\d+)\)")
_VARIANCE = 1.0
_LEAST_WEIGHT = 0.2  # smaller ones are dropped, to keep the file small


class Typed(NamedTuple):
    text: str
    types: dict[int, int]  # by the offset of a word that is in a name, or heads a mention


def typed_texts(data: Path) -> list[Typed]:
    folder = data / "entities"
    return [
        *_wikigold(folder / "wikigold" / "wikigold.conll.txt.xz"),
        *_masc(folder / "masc-entities" / "masc-entities.jsonl.xz"),
        *(text for path in sorted(folder.glob("gum/*.conllu.xz")) for text in _gum(path)),
    ]


def article_types(article: Article) -> dict[int, int]:
    return {
        at: TYPES.index(entity.type)
        for at, (kind, entity) in article.heads.items()
        if entity and kind == "name"
    }


def fit_classifier(
    views: Iterable[View], types: Mapping[str, Mapping[int, int]]
) -> dict[str, list[float]]:
    """Each feature's weight for each type. `types` is by document id."""
    rows, answers = zip(*(row for view in views for row in _examples(view, types)), strict=True)
    vectorizer = DictVectorizer()
    model = LogisticRegression(alpha=1 / _VARIANCE, max_iter=300, fit_intercept=False)
    model.fit(vectorizer.fit_transform(rows), answers)
    return {
        feature: weights.round(2).tolist()
        for feature, weights in zip(vectorizer.feature_names_, model.coef_.T, strict=True)
        if abs(weights).max() >= _LEAST_WEIGHT
    }


def _examples(
    view: View, types: Mapping[str, Mapping[int, int]]
) -> Iterator[tuple[dict[str, float], int]]:
    """One for each distinct name of a document, with its contexts pooled as labeling does."""
    names, tokens = find_names(view), view.tokens
    contexts = list(zip(*context_features(view, names), strict=True))
    uses = defaultdict(list)
    for name, distinct in enumerate(same_names(view, names)[0].tolist()):
        uses[distinct].append(name)
    for own in uses.values():
        key = names.key[own[0]]
        known = types[view.documents[tokens.document[names.start[own[0]]]].id]
        starts = (tokens.start[names.start[name] : names.end[name]].tolist() for name in own)
        votes = Counter(known[at] for some in starts for at in some if at in known)
        if not votes or listed_type(key) not in (None, votes.most_common(1)[0][0]):
            continue
        features: dict[str, float] = defaultdict(float)
        for feature in spelling_features(key, names.text[own[0]].isupper()):
            features[feature] += 1
        for feature in (feature for name in own for feature in contexts[name]):
            features[feature] += len(own) ** -0.5
        yield features, votes.most_common(1)[0][0]


def _joined(sentences: Iterable[Sequence[tuple[str, int | None]]]) -> Typed:
    """From words and their types, with a paragraph for each sentence."""
    pieces, types, offset = [], {}, 0
    for sentence in sentences:
        for word, kind in (*sentence, ("\n\n", None)):
            if kind is not None:
                types[offset] = kind
            pieces.append(word)
            offset += len(word) + 1
    return Typed(" ".join(pieces), types)


def _wikigold(path: Path) -> Iterator[Typed]:
    for document in lzma.decompress(path.read_bytes()).decode().split("-DOCSTART- O"):
        yield _joined(
            [
                (word, None if tag == "O" else _TYPES.get(tag[2:], OTHER))
                for word, tag in map(str.split, sentence.strip().splitlines())
            ]
            for sentence in document.split("\n\n")
        )


def _masc(path: Path) -> Iterator[Typed]:
    with lzma.open(path) as lines:
        for row in map(json.loads, lines):
            if row["genre"] in _MASC_GENRES:
                types = {
                    at: _TYPES[kind]
                    for start, end, kind in row["entities"]
                    if kind in _TYPES
                    for at in range(start, end)
                }
                yield Typed(row["text"], types)


def _gum(path: Path) -> Iterator[Typed]:
    """A proper noun takes the type of the smallest mention round it."""
    for document in lzma.decompress(path.read_bytes()).decode().split("# newdoc")[1:]:
        sentences: list[list[tuple[str, int | None]]] = []
        for block in document.split("\n\n"):
            sentences.append([])
            inside: list[str] = []
            for columns in (line.split("\t") for line in block.splitlines()):
                if not columns[0].isdigit():
                    continue
                marks = _GUM_MARK.findall(columns[9].partition("Entity=")[2].partition("|")[0])
                inside += [kind for _, kind, _, _ in marks if kind]
                is_typed = inside and columns[3] == "PROPN" and columns[7] != "compound"
                sentences[-1].append(
                    (columns[1], _TYPES.get(inside[-1], OTHER) if is_typed else None)
                )
                del inside[len(inside) - sum(bool(alone or end) for _, _, alone, end in marks) :]
        yield _joined(sentences)
