"""From a plan's receipts, the next snapshot."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial

from brutus.corpus.cluster import Cluster
from brutus.corpus.ledger import Ledger, staged_name
from brutus.corpus.parts import Rewrite, rewrite, stage_records
from brutus.corpus.state import Counts, Head, Input, Part, Plan, Receipt, Snapshot, Unit, total


def lost_inputs(snapshot: Snapshot, names: Collection[str]) -> set[str]:
    """The inputs with rows in a part that someone has deleted from a published folder."""
    gone = (part for part in snapshot.parts if part.name not in names and not part.holds_rejects)
    return {source for part in gone for source in part.sources}


def finished_inputs(units: Sequence[Unit], receipts: Mapping[int, Receipt]) -> dict[str, Input]:
    """The inputs of which every piece was read at the listed version."""
    pieces: dict[tuple[str, str], list[Counts | None]] = defaultdict(list)
    for number, unit in enumerate(units):
        counts = receipts[number].counts if number in receipts else {}
        for source, *_ in unit:
            pieces[source.uri, source.version].append(counts.get(source.uri))
    return {
        uri: Input(version, total(filter(None, counts)))
        for (uri, version), counts in pieces.items()
        if None not in counts
    }


def next_snapshot(
    ledger: Ledger,
    head: Head,
    plan: Plan,
    finished: Mapping[str, Input],
    receipts: Collection[Receipt],
    cluster: Cluster,
) -> Snapshot:
    """Stages the parts that must be rewritten. An unfinished input stays as it was."""
    base = Snapshot() if plan.afresh else ledger.snapshot(head)
    names = set(ledger.names())
    removed = lost_inputs(base, names).union(plan.pruned)
    inputs = {uri: known for uri, known in base.inputs.items() if uri not in removed}
    for uri, new in finished.items():
        old = inputs.get(uri)
        if old and old.counts.documents and new.counts.rejects and not new.counts.documents:
            new = Input(new.version, old.counts._replace(rejects=new.counts.rejects), outdated=True)
        inputs[uri] = new

    def is_replaced(uri: str, part: Part) -> bool:
        return uri in finished and (part.holds_rejects or not inputs[uri].outdated)

    candidates = [
        (part, part.name, {uri for uri in part.sources if uri in removed or is_replaced(uri, part)})
        for part in base.parts
        if part.name in names
    ] + [
        (part, staged_name(part.name), {uri for uri in part.sources if uri not in finished})
        for receipt in receipts
        for part in receipt.parts
    ]
    parts = [part for part, _, dropped in candidates if part.sources and not dropped]
    mixed = [
        (p, name, dropped) for p, name, dropped in candidates if 0 < len(dropped) < len(p.sources)
    ]
    rewrites = [Rewrite(ledger.uri(name), p.holds_rejects, dropped) for p, name, dropped in mixed]
    rewritten = cluster.run(
        partial(rewrite, ledger, head, plan.recipe.format), [*enumerate(rewrites)]
    )
    for name, (part, _, dropped) in zip(rewritten, mixed, strict=True):
        parts.append(Part(name, [uri for uri in part.sources if uri not in dropped]))
    if all(part.holds_rejects for part in parts):
        parts.append(Part(stage_records(ledger, head, 0, plan.recipe.format, []), []))
    models = base.models.union(*(receipt.models for receipt in receipts))
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return Snapshot(plan.recipe, inputs, sorted(parts), models, now)
