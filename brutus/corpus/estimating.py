"""A dry run: what would be labelled, and what a sample says it would cost."""

import random
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from brutus import storage
from brutus.core.settings.running import RunSettings
from brutus.corpus.cluster import Cluster
from brutus.corpus.ledger import Ledger
from brutus.corpus.models import label_by_recipe
from brutus.corpus.planning import make_units, unlabelled, weigh
from brutus.corpus.recipes import choose_recipe
from brutus.corpus.sources import list_sources, read_source
from brutus.corpus.state import Piece, Recipe, Snapshot, Unit
from brutus.corpus.summary import count, examples
from brutus.formats.documents.collection import entry_sizes

_SAMPLE_FILES = 8
_SAMPLE_SECONDS = 1.0  # for each
_FILES_SHOWN = 20


@dataclass(frozen=True, repr=False)
class Estimate:
    inputs: int
    new: Sequence[str]
    changed: Sequence[str]
    gone: int
    prune: bool
    words: int
    core_hours: float

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        yield (
            f"Dry run: would label {len(self.new):,} new and {len(self.changed):,} changed "
            f"of {count(self.inputs, 'listed file')}."
        )
        yield from examples([*self.new, *self.changed], _FILES_SHOWN)
        if self.gone:
            verb = "prune" if self.prune else "keep"
            yield f"Would {verb} the rows of {count(self.gone, 'file')} no longer listed."
        yield f"From a sample: about {self.words:,} words and {self.core_hours:,.3f} core-hours."


def estimate_corpus(settings: RunSettings, cluster: Cluster) -> Estimate:
    """Writes nothing. The sample is labelled here, as executors have no copy of the model yet."""
    ledger, listed = Ledger(storage.normalize(settings.output)), list_sources(settings)
    ledger.refuse_foreign_files(settings.overwrite)
    head = ledger.head()
    snapshot = ledger.snapshot(head)
    recipe, afresh = choose_recipe(settings, ledger, head, snapshot, may_restart=True)
    done: list[Unit] = []
    if afresh or (head.plan and ledger.plan(head).afresh):
        snapshot = Snapshot()
    sources = unlabelled(listed, snapshot, ())
    if head.plan and not afresh:
        planned, _ = ledger.units(head)
        done = [planned[number] for number in ledger.receipts(head, range(len(planned)))]
    units, wanted = make_units(sources, settings, cluster), set(sources)
    weight = sum(map(weigh, units))
    weight -= sum(piece.weight for unit in done for piece in unit if piece.source in wanted)
    words, seconds = _rates(ledger, recipe, [piece for unit in units for piece in unit])
    return Estimate(
        inputs=len(listed),
        new=[source.uri for source in sources if source.uri not in snapshot.inputs],
        changed=[source.uri for source in sources if source.uri in snapshot.inputs],
        gone=len(snapshot.inputs.keys() - {source.uri for source in listed}),
        prune=settings.prune,
        words=round(words * max(weight, 0)),
        core_hours=seconds * max(weight, 0) / 3600,
    )


def _rates(ledger: Ledger, recipe: Recipe, pieces: Sequence[Piece]) -> tuple[float, float]:
    """Words and CPU seconds for each byte of weight, from pieces drawn by their weight."""
    weights = [piece.weight for piece in pieces]
    if not any(weights):
        return 0.0, 0.0
    drawn = Counter(random.Random(0).choices(pieces, weights, k=_SAMPLE_FILES))
    words = seconds = 0.0
    for piece, times in drawn.items():
        piece_words, piece_seconds = _extrapolate(ledger, recipe, piece)
        words += times * piece_words / piece.weight
        seconds += times * piece_seconds / piece.weight
    return words / _SAMPLE_FILES, seconds / _SAMPLE_FILES


def _extrapolate(ledger: Ledger, recipe: Recipe, piece: Piece) -> tuple[float, float]:
    """A piece's words and CPU seconds, judged by the first entries of its file."""
    source, reading = piece.source, recipe.reading
    deque(label_by_recipe(ledger, recipe, read_source(source, reading, slice(1))), 0)  # warms up
    entries = words = 0
    started = time.process_time()
    for _, labelled in label_by_recipe(ledger, recipe, read_source(source, reading, slice(None))):
        entries += labelled.documents + len(labelled.rejects) + labelled.no_parses
        words += labelled.words
        if time.process_time() - started > _SAMPLE_SECONDS:
            break
    seconds = time.process_time() - started
    with storage.open_read(source.file) as stream:
        sizes = entry_sizes(stream, source.uri, reading)
        sampled = sum(islice(sizes, entries))
        # Only a piece of a file has been measured; a whole file's weight may be a guess.
        whole = piece.weight if piece.start or piece.stop else sampled + sum(sizes)
    return (words * whole / sampled, seconds * whole / sampled) if sampled else (0.0, 0.0)
