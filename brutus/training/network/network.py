"""The parser's network: the encoder, run once per sentence, and its heads."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from brutus.core.settings.parsing import NetworkSettings, ParserSettings, StudentSettings
from brutus.parser.vocabulary import Vocabulary
from brutus.training.network.encoder import PieceEncoder, WordEncoder
from brutus.training.network.layers import Dropout, distances

SENSE_WIDTH = 48
REACH = 24


class WordScores(NamedTuple):
    """Each is [batch, words, ...]. Labels of pairs are scored later, for chosen pairs only."""

    tags: Tensor
    supertags: Tensor
    verbs: Tensor  # [batch, words] log-odds of a predicate, like the next two
    nouns: Tensor
    adjectives: Tensor
    entity_tags: Tensor
    senses: Tensor  # a vector to multiply with each roleset's
    spans: Tensor  # [batch, first word, last word] log-odds
    arcs: Tensor  # [batch, dependent, 1 + head] logits, the root first
    bracket_starts: Tensor
    bracket_ends: Tensor
    dependents: Tensor
    governors: Tensor  # [batch, 1 + words, ...], the root first
    role_vectors: Tensor


class RoleTagger(nn.Module):
    """For each predicate, a BIO tag for every word."""

    def __init__(self, tags: int, settings: NetworkSettings) -> None:
        super().__init__()
        self.width = width = settings.role_width
        self.distance = nn.Embedding(2 * REACH + 1, width)
        nn.init.normal_(self.distance.weight, std=0.3)
        self.lstm = nn.LSTM(width, width // 2, settings.role_layers, bidirectional=True)
        self.role_tags = nn.Linear(2 * width, tags)

    def forward(self, vectors: Tensor, row: Tensor, word: Tensor) -> Tensor:
        """Logits [predicates, words, tags], from `role_vectors` and each predicate's place in them.

        The words are on the first axis throughout, as the LSTM wants them.
        """
        by_word, length = vectors.transpose(0, 1), vectors.shape[1]
        word_sum, word_product = (
            by_word[:, :, part * self.width : (part + 1) * self.width].index_select(1, row)
            for part in (0, 1)
        )
        own = vectors.flatten(0, 1).index_select(0, row * length + word)
        _, _, own_sum, own_product = own.split(self.width, 1)
        distance = self.distance(distances(word, torch.arange(length, device=row.device), REACH).T)
        pairs = (word_sum + own_sum + word_product * own_product + distance).relu()
        with torch.autocast("cuda", enabled=False):  # cuDNN may choose fp16, where gradients vanish
            states, _ = self.lstm(pairs)
        return self.role_tags(torch.cat([pairs, states], 2)).transpose(0, 1)


class Network(nn.Module):
    """A head that chooses a label has the name of its list in the vocabulary."""

    # The modules whose input is the encoder's output.
    ENCODER_READERS = (
        "tags",
        "supertags",
        "predicates",
        "entity_tags",
        "senses",
        "pair_vectors",
        "role_vectors",
    )

    def __init__(self, vocabulary: Vocabulary, settings: ParserSettings | StudentSettings) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.encoder = (
            WordEncoder(settings)
            if isinstance(settings, StudentSettings)
            else PieceEncoder(settings)
        )
        width, self.pair_width = self.encoder.width, settings.pair_width
        self.dropout = Dropout(settings.dropout)
        self.tags = nn.Linear(width, len(vocabulary.tags))
        self.supertags = nn.Linear(width, len(vocabulary.supertags))
        self.predicates = nn.Linear(width, 3)
        self.entity_tags = nn.Linear(width, max(1, len(vocabulary.entity_tags)))
        self.senses = nn.Linear(width, SENSE_WIDTH)
        self.rolesets = nn.Embedding(len(vocabulary.rolesets), SENSE_WIDTH)
        nn.init.zeros_(self.rolesets.weight)
        self.pair_vectors = nn.Linear(width, 10 * self.pair_width)
        self.span_form = nn.Linear(self.pair_width, self.pair_width)
        self.arc_form = nn.Linear(self.pair_width, self.pair_width)
        self.span_bias = nn.Parameter(torch.full([2 * REACH + 1], -2.0))
        self.arc_bias = nn.Parameter(-torch.arange(-REACH, REACH + 1).abs().log1p())
        self.brackets = nn.Linear(self.pair_width, len(vocabulary.brackets))
        self.relations = nn.Linear(self.pair_width, len(vocabulary.relations))
        self.role_vectors = nn.Linear(width, 4 * settings.role_width)
        self.roles = RoleTagger(len(vocabulary.role_tags), settings)

    def forward(self, inputs: Tensor) -> WordScores:
        marked = self.dropout(self.encoder(inputs))  # with a mark at each end of the sentence
        words = marked[:, 1:-1]
        before, first, last, after, child, parent, starts, ends, dependents, governors = (
            self.pair_vectors(marked).split(self.pair_width, 2)
        )
        place = torch.arange(marked.shape[1], device=marked.device)
        distance = distances(place[1:-1], place[:-1], REACH)
        # A span's edge is seen from the words on both sides of it.
        opening = self.span_form((before[:, :-2] + first[:, 1:-1]).relu())
        closing = (last[:, 1:-1] + after[:, 2:]).relu()
        arcs = self.arc_form(child[:, 1:-1].relu()) @ parent[:, :-1].relu().transpose(1, 2)
        verbs, nouns, adjectives = self.predicates(words).unbind(2)
        return WordScores(
            tags=self.tags(words),
            supertags=self.supertags(words),
            verbs=verbs,
            nouns=nouns,
            adjectives=adjectives,
            entity_tags=self.entity_tags(words),
            senses=self.senses(words),
            spans=opening @ closing.transpose(1, 2) * 0.5 + self.span_bias[distance[:, 1:]],
            arcs=arcs * 0.5 + self.arc_bias[distance],
            bracket_starts=starts[:, 1:-1],
            bracket_ends=ends[:, 1:-1],
            dependents=dependents[:, 1:-1],
            governors=governors[:, :-1],
            role_vectors=self.role_vectors(words),
        )
