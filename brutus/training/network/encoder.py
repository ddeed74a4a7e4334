"""Two encoders, after BERT and RoBERTa, that give one vector per word."""

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from brutus.core.settings.parsing import ParserSettings, StudentSettings
from brutus.parser.inputs import MAX_PIECES_PER_WORD, MAX_WORDS, SPELLING_BUCKETS
from brutus.training.network.layers import BoundedLayer, Dropout, Layer, one_hot_distances
from brutus.training.network.pretrained import Pretrained, Shape, tokenizer_file


class _Encoder(nn.Module):
    layers: nn.ModuleList

    def __init__(self, shape: Shape, pieces: int, positions: int, dropout: float) -> None:
        super().__init__()
        self.width = shape.width
        self.pieces, self.positions, self.spellings = (
            nn.Embedding.from_pretrained(torch.zeros(rows, self.width), freeze=False)
            for rows in (pieces, positions, SPELLING_BUCKETS)
        )
        self.norm = nn.LayerNorm(self.width, shape.epsilon)
        self.dropout = Dropout(dropout)

    def load_pretrained(self, pretrained: Pretrained) -> None:
        for table, rows in (self.pieces, pretrained.pieces), (self.positions, pretrained.positions):
            table.load_state_dict({"weight": rows[: table.num_embeddings]})
        self.norm.load_state_dict(pretrained.under("embeddings.LayerNorm."))
        for number, layer in enumerate(self.layers):
            layer.load_pretrained(pretrained, number)

    def freeze_tables(self) -> None:
        """A treebank has few of the pieces, and the rest must stay in step with them."""
        self.pieces.requires_grad_(False)
        self.positions.requires_grad_(False)


class PieceEncoder(_Encoder):
    """Close to the pretrained encoder, so that a treebank is enough to train it.

    Pieces are averaged into words early on, so that the later layers have less to do.
    """

    def __init__(self, settings: ParserSettings) -> None:
        pretrained = Pretrained(settings.encoder)
        shape, dropout = pretrained.shape, settings.dropout
        super().__init__(shape, len(pretrained.pieces), len(pretrained.positions), dropout)
        count = settings.layers or pretrained.layers
        self.layers = nn.ModuleList(Layer(shape, dropout) for _ in range(count))
        self.load_pretrained(pretrained)
        self.freeze_tables()
        self.piece_layers = settings.piece_layers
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
        members = (word[:, None, :] == place[None, :, None]).float()
        sizes = members.sum(2, keepdim=True)
        vectors = ((members / sizes.clamp(min=1)) @ vectors).float()
        distance, padding = one_hot_distances(place), _mask(sizes[:, :, 0] == 0)
        for layer in self.layers[self.piece_layers :]:
            vectors = layer(vectors, distance, padding)
        return vectors


class WordEncoder(_Encoder):
    """A cheaper encoder, for a student of much text.

    Pieces become words before any layer, so sentences of one length make a batch with no padding.
    It starts with no weights: they are loaded, from a pretrained encoder or from a larger student.
    """

    def __init__(self, settings: StudentSettings) -> None:
        shape = Shape(settings.width, settings.heads, settings.head_width, settings.feed_forward)
        pieces = Tokenizer.from_file(str(tokenizer_file(settings.encoder))).get_vocab_size()
        super().__init__(shape, pieces, MAX_WORDS + 1, settings.dropout)
        self.slots = nn.Parameter(torch.ones(MAX_PIECES_PER_WORD, self.width))
        self.mark = nn.Parameter(torch.zeros(1, 1, self.width))
        self.layers = nn.ModuleList(
            BoundedLayer(shape, settings.dropout, settings.activation)
            for _ in range(settings.layers)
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
