"""A dry run: what would be labelled, and what a sample says it would cost."""

import random
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from msgspec.structs import replace

from brutus import storage
from brutus.core.documents import Bookmark
from brutus.core.jobs import Cluster
from brutus.core.settings.running import RunSettings
from brutus.corpus.committing import Commit
from brutus.corpus.ledger import Ledger
from brutus.corpus.models import label_by_spec
from brutus.corpus.planning import make_units, shards_to_label, weigh
from brutus.corpus.sources import list_sources, read_source
from brutus.corpus.specs import choose_spec
from brutus.corpus.state import Shard, Spec, Unit
from brutus.corpus.summary import count, examples
from brutus.formats.documents.collection import survey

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
    spec, afresh = choose_spec(settings, ledger, head, snapshot, may_restart=True)
    commit, plan = Commit(ledger, head, cluster), ledger.plan(head) if head.plan else None
    base = snapshot.draft_for(spec) if afresh else snapshot
    done: list[Unit] = []
    if plan and plan.spec == spec:
        planned, _ = ledger.units(head)
        done = [planned[number] for number in ledger.receipts(head, range(len(planned)))]
    lost = [part for part in base.parts if not part.holds_rejects and not commit.find(part)]
    damaged = {uri: base.inputs[uri]._replace(lost=1) for part in lost for uri in part.sources}
    shards = shards_to_label(commit, replace(base, inputs=base.inputs | damaged), listed, settings)
    sources = [shard.source for shard in shards]
    units, wanted = make_units(shards, settings, cluster) if shards else [], set(sources)
    weight = sum(map(weigh, units))
    weight -= sum(shard.weight for unit in done for shard in unit if shard.source in wanted)
    words, seconds = _rates(ledger, spec, [shard for unit in units for shard in unit])
    return Estimate(
        inputs=len(listed),
        new=[source.uri for source in sources if source.uri not in base.inputs],
        changed=[source.uri for source in sources if source.uri in base.inputs],
        gone=len(snapshot.inputs.keys() - {source.uri for source in listed}),
        prune=settings.prune or afresh,
        words=round(words * max(weight, 0)),
        core_hours=seconds * max(weight, 0) / 3600,
    )


def _rates(ledger: Ledger, spec: Spec, shards: Sequence[Shard]) -> tuple[float, float]:
    """Words and CPU seconds for each byte of weight, from shards drawn by their weight."""
    weights = [shard.weight for shard in shards]
    if not any(weights):
        return 0.0, 0.0
    drawn = Counter(random.Random(0).choices(shards, weights, k=_SAMPLE_FILES))
    words = seconds = 0.0
    for shard, times in drawn.items():
        shard_words, shard_seconds = _extrapolate(ledger, spec, shard)
        words += times * shard_words / shard.weight
        seconds += times * shard_seconds / shard.weight
    return words / _SAMPLE_FILES, seconds / _SAMPLE_FILES


def _extrapolate(ledger: Ledger, spec: Spec, shard: Shard) -> tuple[float, float]:
    """A shard's words and CPU seconds, judged by the first entries of its file."""
    source, reading = shard.source, spec.reading
    first = read_source(source, reading, slice(1), Bookmark())
    deque(label_by_spec(ledger, spec, first), 0)  # loads the model, which is not to be timed
    entries = words = 0
    started = time.process_time()
    for _, labelled in label_by_spec(
        ledger, spec, read_source(source, reading, slice(None), Bookmark())
    ):
        entries += labelled.documents + len(labelled.rejects) + labelled.no_parses
        words += labelled.words
        if time.process_time() - started > _SAMPLE_SECONDS:
            break
    seconds = time.process_time() - started
    with storage.open_read(source.file) as stream:
        sizes = (size for size, _ in survey(stream, source.uri, reading))
        sampled = sum(islice(sizes, entries))
        # Only a shard of a file has been measured; a whole file's weight may be a guess.
        whole = shard.weight if shard.start or shard.stop else sampled + sum(sizes)
    return (words * whole / sampled, seconds * whole / sampled) if sampled else (0.0, 0.0)
