"""Scores of a network's heads on their own, to follow its training by."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence, Set

import numpy as np
import torch

from brutus.core.settings.parsing import NetworkSettings
from brutus.training.network.data.datasets import Batcher
from brutus.training.network.data.examples import PREDICATE_HEADS, Example
from brutus.training.network.data.targets import UNKNOWN
from brutus.training.network.hardware import DEVICE, autocast
from brutus.training.network.network import Network


@torch.no_grad()
def head_scores(
    network: Network, settings: NetworkSettings, examples: Sequence[Example]
) -> dict[str, float]:
    """The F1 of the best role tags with given predicates, of found predicates and of entities."""
    batcher = Batcher(network, settings)
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()

    def count(name: str, gold: Set[object], found: Set[object]) -> None:
        right[name] += 2 * len(gold & found)
        total[name] += len(gold) + len(found)

    for batch in batcher.batches(examples, random.Random(0)):
        targets = batcher.targets(batch)
        row, word = torch.tensor(targets["predicates"], device=DEVICE).unbind(1)
        with autocast():
            scores = network(batcher.inputs([example.words for example in batch]))
            roles = network.roles(scores.role_vectors, row, word) if len(row) else ()
        kinds = (proposition.kind for example in batch for proposition in example.propositions)
        for kind, gold, logits in zip(kinds, targets["role_tags"], roles, strict=True):
            count(f"roles of {kind}s", *_spans(gold, logits))
        for gold, logits in zip(targets["entity_tags"], scores.entity_tags, strict=True):
            # The scored corpora mark no entity of the type `other`, whose tags are 1 and 2.
            named = ({span for span in spans if span[0]} for spans in _spans(gold, logits))
            count("entities", *named)
        for head in PREDICATE_HEADS.values():
            found = (getattr(scores, head) > 0).cpu().numpy() & (targets[head] != UNKNOWN)
            count(f"{head} found", *(set(np.flatnonzero(x)) for x in (targets[head] == 1, found)))
    return {name: round(100 * right[name] / n, 1) for name, n in sorted(total.items()) if n}


def _spans(gold: np.ndarray, logits: torch.Tensor) -> Iterator[set[tuple[int, int, int]]]:
    """The (label, start, end) spans of the gold BIO tags, and then those of the best ones."""
    for tags in gold, np.where(gold < 0, 0, logits.argmax(1).cpu().numpy()):
        spans: list[tuple[int, int, int]] = []
        for word, tag in enumerate(tags.tolist()):
            if tag > 0:
                label, inside = divmod(tag - 1, 2)
                goes_on = inside and spans and spans[-1][2] == word
                label, start = spans.pop()[:2] if goes_on else (label, word)
                spans.append((label, start, word + 1))
        yield set(spans)
