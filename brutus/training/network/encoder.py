"""A pretrained BERT or RoBERTa, rebuilt in one of two ways to give one vector per word."""

import torch
from torch import Tensor, nn

from brutus.core.settings.parsing import NetworkSettings, ParserSettings, StudentSettings
from brutus.parser.inputs import MAX_PIECES_PER_WORD, SPELLING_BUCKETS
from brutus.training.network.layers import Layer, LeanLayer, one_hot_distances
from brutus.training.network.pretrained import Pretrained


class _Embeddings(nn.Module):
    def __init__(self, pretrained: Pretrained, settings: NetworkSettings) -> None:
        super().__init__()
        self.width = pretrained.width
        # Frozen: training sees few of the pieces, and the rest must stay in step with them.
        self.pieces = nn.Embedding.from_pretrained(pretrained.pieces.clone())
        self.positions = nn.Embedding.from_pretrained(pretrained.positions)
        self.spellings = nn.Embedding.from_pretrained(
            torch.zeros(SPELLING_BUCKETS, self.width), freeze=False
        )
        self.norm = nn.LayerNorm(self.width, pretrained.epsilon)
        self.norm.load_state_dict(pretrained.under("embeddings.LayerNorm."))
        self.dropout = nn.Dropout(settings.dropout)


class PieceEncoder(_Embeddings):
    """Close to the pretrained encoder, so that a treebank is enough to train it.

    Pieces are averaged into words early on, so that the later layers have less to do.
    """

    def __init__(self, settings: ParserSettings) -> None:
        super().__init__(pretrained := Pretrained(settings.encoder), settings)
        self.layers = nn.ModuleList(
            Layer(pretrained, number, settings.dropout)
            for number in range(settings.layers or pretrained.layers)
        )
        self.piece_layers = max(1, settings.frozen_layers)
        if settings.frozen_layers:
            for module in (self.spellings, self.norm, *self.layers[: settings.frozen_layers]):
                module.requires_grad_(False)

    def forward(self, rows: Tensor) -> Tensor:
        """From `PieceReader.rows`, vectors [batch, words + 2, width]."""
        piece, shape, suffix, word = (rows[:, :, column] for column in range(4))
        place = torch.arange(rows.shape[1], device=rows.device)
        vectors = self.pieces(piece) + self.positions(place)
        vectors = self.dropout(self.norm(vectors + self.spellings(shape) + self.spellings(suffix)))
        distance, padding = one_hot_distances(place), _mask(word < 0)
        for layer in self.layers[: self.piece_layers]:
            vectors = layer(vectors, distance, padding)

        place = torch.arange(word.max() + 1, device=rows.device)  # type: ignore[call-overload]
        members = (word[:, None, :] == place[None, :, None]).to(vectors.dtype)
        sizes = members.sum(2, keepdim=True)
        vectors = (members / sizes.clamp(min=1)) @ vectors
        distance, padding = one_hot_distances(place), _mask(sizes[:, :, 0] == 0)
        for layer in self.layers[self.piece_layers :]:
            vectors = layer(vectors, distance, padding)
        return vectors


class WordEncoder(_Embeddings):
    """A cheaper encoder, for a student of much text.

    Pieces become words before any layer, so sentences of one length make a batch with no padding.
    """

    def __init__(self, settings: StudentSettings) -> None:
        super().__init__(pretrained := Pretrained(settings.encoder), settings)
        self.slots = nn.Parameter(torch.ones(MAX_PIECES_PER_WORD, self.width))
        self.mark = nn.Parameter(torch.zeros(1, 1, self.width))
        self.layers = nn.ModuleList(
            LeanLayer(pretrained, number, settings.dropout, settings.feed_forward)
            for number in range(settings.layers or pretrained.layers)
        )

    def forward(self, spellings: Tensor) -> Tensor:
        """From `PieceReader.spellings`, vectors [batch, words + 2, width]."""
        pieces = spellings[:, :, 2:]
        present = (pieces >= 0).float()
        shares = (present / present.sum(2, keepdim=True))[:, :, :, None]
        words = (self.pieces(pieces.clamp(min=0)) * self.slots * shares).sum(2)
        words = words + self.spellings(spellings[:, :, 0]) + self.spellings(spellings[:, :, 1])
        vectors = torch.cat([self.mark.expand(words.shape[0], 1, self.width), words], 1)
        place = torch.arange(vectors.shape[1], device=vectors.device)
        vectors = self.dropout(self.norm(vectors + self.positions(place)))
        distance = one_hot_distances(place)
        for layer in self.layers:
            vectors = layer(vectors, distance)
        return torch.cat([vectors, vectors[:, :1]], 1)  # one mark serves for both ends


def _mask(absent: Tensor) -> Tensor:
    return absent[:, None, None, :] * -1e4
