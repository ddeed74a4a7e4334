"""The parser's network: the encoder, run once per sentence, and its heads."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from brutus.core.settings.parsing import ParserSettings, StudentSettings
from brutus.parser.vocabulary import Vocabulary
from brutus.training.network.encoder import PieceEncoder, WordEncoder
from brutus.training.network.layers import distances

PAIR_WIDTH = 96
ROLE_WIDTH = 128
SENSE_WIDTH = 48
REACH = 24


class WordScores(NamedTuple):
    """Each is [batch, words, ...]. Labels of pairs are scored later, for chosen pairs only."""

    tags: Tensor
    lemma_rules: Tensor
    supertags: Tensor
    verbs: Tensor
    senses: Tensor  # a vector to multiply with each roleset's
    spans: Tensor  # [batch, first word, last word] log-odds
    arcs: Tensor  # [batch, dependent, 1 + head] logits, the root first
    bracket_starts: Tensor
    bracket_ends: Tensor
    dependents: Tensor
    governors: Tensor  # [batch, 1 + words, ...], the root first
    role_vectors: Tensor


class RoleTagger(nn.Module):
    """For each verb, a BIO tag for every word."""

    def __init__(self, tags: int) -> None:
        super().__init__()
        self.distance = nn.Embedding(2 * REACH + 1, ROLE_WIDTH)
        nn.init.normal_(self.distance.weight, std=0.3)
        self.sweep = nn.LSTM(ROLE_WIDTH, ROLE_WIDTH // 2, bidirectional=True)
        self.role_tags = nn.Linear(2 * ROLE_WIDTH, tags)

    def forward(self, words: Tensor, verb_vectors: Tensor, verbs: Tensor) -> Tensor:
        """Logits [verbs, words, tags] from `role_vectors` of the words and of each verb."""
        word_sum, word_product, _, _ = words.split(ROLE_WIDTH, 2)
        _, _, verb_sum, verb_product = verb_vectors[:, None].split(ROLE_WIDTH, 2)
        place = torch.arange(words.shape[1], device=words.device)
        distance = self.distance(distances(verbs, place, REACH))
        pairs = (word_sum + verb_sum + word_product * verb_product + distance).relu()
        swept, _ = self.sweep(pairs.transpose(0, 1))
        return self.role_tags(torch.cat([pairs, swept.transpose(0, 1)], 2))


class Network(nn.Module):
    """A head that chooses a label has the name of its list in the vocabulary."""

    def __init__(self, vocabulary: Vocabulary, settings: ParserSettings | StudentSettings) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.encoder = (
            WordEncoder(settings)
            if isinstance(settings, StudentSettings)
            else PieceEncoder(settings)
        )
        width = self.encoder.width
        self.dropout = nn.Dropout(settings.dropout)
        self.tags = nn.Linear(width, len(vocabulary.tags))
        self.lemma_rules = nn.Linear(width, len(vocabulary.lemma_rules))
        self.supertags = nn.Linear(width, len(vocabulary.supertags))
        self.verbs = nn.Linear(width, 1)
        self.senses = nn.Linear(width, SENSE_WIDTH)
        self.rolesets = nn.Embedding(len(vocabulary.rolesets), SENSE_WIDTH)
        nn.init.zeros_(self.rolesets.weight)
        self.pair_vectors = nn.Linear(width, 10 * PAIR_WIDTH)
        self.span_form = nn.Linear(PAIR_WIDTH, PAIR_WIDTH)
        self.arc_form = nn.Linear(PAIR_WIDTH, PAIR_WIDTH)
        self.span_bias = nn.Parameter(torch.full([2 * REACH + 1], -2.0))
        self.arc_bias = nn.Parameter(-torch.arange(-REACH, REACH + 1).abs().log1p())
        self.brackets = nn.Linear(PAIR_WIDTH, len(vocabulary.brackets))
        self.relations = nn.Linear(PAIR_WIDTH, len(vocabulary.relations))
        self.role_vectors = nn.Linear(width, 4 * ROLE_WIDTH)
        self.roles = RoleTagger(len(vocabulary.role_tags))

    def forward(self, inputs: Tensor) -> WordScores:
        return self.score(self.encode(inputs))

    def encode(self, inputs: Tensor) -> Tensor:
        """[batch, words + 2, width], with a mark at each end."""
        with torch.autocast(inputs.device.type, torch.bfloat16, enabled=inputs.is_cuda):
            return self.dropout(self.encoder(inputs)).float()

    def score(self, marked: Tensor) -> WordScores:
        words = marked[:, 1:-1]
        before, first, last, after, child, parent, starts, ends, dependents, governors = (
            self.pair_vectors(marked).split(PAIR_WIDTH, 2)
        )
        place = torch.arange(marked.shape[1], device=marked.device)
        distance = distances(place[1:-1], place[:-1], REACH)
        # A span's edge is seen from the words on both sides of it.
        opening = self.span_form((before[:, :-2] + first[:, 1:-1]).relu())
        closing = (last[:, 1:-1] + after[:, 2:]).relu()
        arcs = self.arc_form(child[:, 1:-1].relu()) @ parent[:, :-1].relu().transpose(1, 2)
        return WordScores(
            tags=self.tags(words),
            lemma_rules=self.lemma_rules(words),
            supertags=self.supertags(words),
            verbs=self.verbs(words)[:, :, 0],
            senses=self.senses(words),
            spans=opening @ closing.transpose(1, 2) * 0.5 + self.span_bias[distance[:, 1:]],
            arcs=arcs * 0.5 + self.arc_bias[distance],
            bracket_starts=starts[:, 1:-1],
            bracket_ends=ends[:, 1:-1],
            dependents=dependents[:, 1:-1],
            governors=governors[:, :-1],
            role_vectors=self.role_vectors(words),
        )
