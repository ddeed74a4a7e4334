from itertools import combinations

import numpy as np
import pytest

from brutus.core.parses import Parses, Scores
from brutus.core.sentences import Sentence
from brutus.core.trees import Tree
from brutus.features.batch import Batch
from brutus.labeling.role_tags import RoleTags, Spans

ROLES = ["ARG0", "ARG1"]
TAGS = ["O", "B-ARG0", "I-ARG0", "B-ARG1", "I-ARG1"]


def role_tags(*readings):
    """The tags of one verb in a batch's second sentence, from (probability, BIO tags) readings."""
    tags = sum(
        share * np.eye(len(TAGS), dtype=np.float32)[[TAGS.index(tag) for tag in text.split()]]
        for share, text in readings
    )
    sentences = [
        Sentence(("x",) * n, derivation=Tree(("N",) * n + ("FRAG",), (0,) * n + (n,)))
        for n in (2, len(tags))
    ]
    verbs, first_row = np.array([[3], [0]], np.int32)
    scores = Scores(verbs, None, None, None, {}, None, ROLES, tags, first_row)
    return RoleTags(Batch(Parses.of(sentences)), scores)


def test_both_attachments_of_a_phrase_are_offered():
    tags = role_tags((0.7, "B-ARG0 O B-ARG1 I-ARG1 I-ARG1"), (0.3, "B-ARG0 O B-ARG1 O O"))
    spans = tags.plausible()
    assert list(zip(spans.start, spans.end, strict=True)) == [(2, 3), (4, 5), (4, 7)]
    assert tags.support(spans)[2] == pytest.approx([1, 0.3, 0.7])


@pytest.mark.parametrize("seed", range(20))
def test_sure_tags_support_exactly_their_own_spans(seed):
    rng, tags, arguments = np.random.default_rng(seed), [], set()
    for _ in range(4):
        role, length = rng.integers(2), rng.integers(4)
        if length:
            arguments.add((2 + len(tags), 2 + len(tags) + length, role))
        tags += [f"B-ARG{role}", *[f"I-ARG{role}"] * (length - 1)] if length else ["O"]
    sure = role_tags((1, " ".join(tags)))
    start, end = np.array(list(combinations(range(2, 3 + len(tags)), 2)), np.int32).T
    spans = Spans(np.zeros_like(start), start.copy(), end.copy())
    whole = [sure.support(spans, np.full_like(start, column)).prod(axis=0) for column in (1, 2)]
    role, span = np.nonzero(whole)
    assert set(zip(start[span], end[span], role, strict=True)) == arguments
    assert (sure.fills(spans)[span, 1 + role] == 1).all()
    _, *offered = sure.plausible()
    assert set(zip(*offered, strict=True)) == {(first, last) for first, last, _ in arguments}
