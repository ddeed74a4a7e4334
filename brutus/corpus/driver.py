"""A run's driver.

The ledger is a list of create-only entries, each a plan or a commit. A driver looks at the last,
the head. If it is a plan, its own or anyone's, the driver labels the units that have no receipt and
appends the commit. If it is a commit, the driver publishes it and does the first of these that is
needed, then looks again, as does whoever loses a race:

1. Commit a correction for lost parts, or to clear what an abandoned run left.
2. Append a plan for whatever is new. With --overwrite its rows go into a draft.
3. Commit the removal of documents that are stored under a new name.
4. If the run has succeeded, commit its --prune, or put the draft in the folder's place.
5. Conclude, with the manifest and `_SUCCESS`.
"""

import gc
import time
from dataclasses import replace as replace_fields
from datetime import UTC, datetime
from functools import partial
from typing import TextIO

from msgspec.structs import replace

import brutus
from brutus import storage
from brutus.core.errors import ModelError
from brutus.core.jobs import Cluster
from brutus.core.settings.running import RunSettings
from brutus.corpus.attempts import attempt_task
from brutus.corpus.auditing import audit
from brutus.corpus.committing import Commit, Inputs, apply_plan, drop_inputs
from brutus.corpus.ledger import Ledger
from brutus.corpus.models import copied_models
from brutus.corpus.planning import make_tasks, make_units, shards_to_label, weigh
from brutus.corpus.progress import Progress
from brutus.corpus.publishing import conclude, has_leftovers, publish
from brutus.corpus.renaming import without_doubles
from brutus.corpus.sources import allows_rejects, list_sources
from brutus.corpus.specs import choose_spec
from brutus.corpus.state import Head, Plan, Snapshot, Spec, total
from brutus.corpus.summary import Summary, summarize
from brutus.formats.job_folder import withdraw_success

# By default, Python spends 40% of a big run's planning on searching the listing for cycles.
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def run_corpus(settings: RunSettings, cluster: Cluster, log: TextIO | None = None) -> Summary:
    """`log` gets the progress line."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        return _Driver(settings, cluster, log).run()
    finally:
        gc.set_threshold(*thresholds)


class _Driver:
    def __init__(self, settings: RunSettings, cluster: Cluster, log: TextIO | None) -> None:
        self.settings, self.cluster, self.log = settings, cluster, log
        self.clock = time.monotonic()
        self.ledger = Ledger(storage.normalize(settings.output))
        self.input = storage.normalize(settings.input)
        self.done = Summary(self.ledger.folder, datetime.now(UTC))  # by this run so far
        self.first_head = self.ledger.head().number
        self.sources, self.listed_at = list_sources(settings), self.first_head
        self.ledger.refuse_foreign_files(settings.overwrite)
        storage.check_create(self.ledger.folder)
        self.may_restart = True  # until the folder has a spec of this run's choosing
        self.own_spec: Spec | None = None
        self.own_plan, self.is_tidy = 0, False
        self.attempted: set[str] = set()  # so that an input that keeps changing is tried only once
        self.gone: Inputs = {}  # as they were when the listing lacked them
        self.damaged: set[str] = set()  # the inputs that this run found to have lost rows

    def run(self) -> Summary:
        while True:
            head = self.ledger.head()
            try:
                if head.plan:
                    self._finish_plan(head, self.ledger.snapshot(head))
                elif summary := self._follow_commit(head, self.ledger.snapshot(head)):
                    return summary
            except (storage.MissingFileError, ModelError) as error:
                if self.ledger.has_moved(head):
                    continue  # a later commit has deleted what this head needed
                if isinstance(error, ModelError):
                    raise
                raise self.ledger.incomplete(error) from error

    def _finish_plan(self, head: Head, snapshot: Snapshot) -> None:
        ledger, plan = self.ledger, self.ledger.plan(head)
        units, offsets = ledger.units(head)
        progress = Progress(ledger, head, [weigh(unit) for unit in units])
        if self._is_worth_labeling(head, plan, snapshot):
            withdraw_success(ledger.folder)
            tasks = make_tasks(units, progress.receipts, self.cluster.cores)
            with progress.shown(self.log):
                self.cluster.run(
                    partial(attempt_task, ledger, head, plan.spec),
                    [[(unit, offsets[unit]) for unit in task] for task in tasks],
                )
            self.done.labelled = total([self.done.labelled, progress.counts])
            if progress.left() and not ledger.has_moved(head):
                raise storage.MissingFileError("the executors' receipts are not there")
            if head.number == self.own_plan and not progress.left():
                self.attempted.update(shard.source.uri for unit in units for shard in unit)
        if ledger.has_moved(head):
            return
        commit = Commit(ledger, head, self.cluster)
        base = snapshot.draft_for(plan.spec) if plan.afresh else replace(snapshot, spec=plan.spec)
        audited = audit(commit, base)

        def allows(inputs: Inputs) -> bool:
            return plan.input == self.input and allows_rejects(self.settings, self.sources, inputs)

        new, finished = apply_plan(commit, audited, units, progress.receipts, allows)
        if plan.afresh and snapshot.has_rows:
            new = replace(snapshot, draft=new)
        if ledger.append_commit(head, new):
            self.done.inputs_labelled += finished
            self._note_losses(base, audited)

    def _is_worth_labeling(self, head: Head, plan: Plan, snapshot: Snapshot) -> bool:
        """A plan that another command left is committed as it stands, since it may be a mistake.

        That holds only for a plan found at the start, or two drivers could cut each other's short
        for ever.
        """
        if head.number == self.own_plan:
            return True
        spec, afresh = self._choose_spec(head, snapshot)
        is_draft = plan.afresh and snapshot.has_rows
        is_same = plan.input == self.input and (spec == plan.spec if afresh else not is_draft)
        if is_same and afresh:
            self.own_spec = spec  # an interrupted --overwrite goes on
        return plan.brutus == brutus.__version__ and (is_same or head.number > self.first_head)

    def _choose_spec(self, head: Head, snapshot: Snapshot) -> tuple[Spec, bool]:
        if self.own_spec and self.own_spec == snapshot.spec:
            self.may_restart = False
        return choose_spec(self.settings, self.ledger, head, snapshot, self.may_restart)

    def _follow_commit(self, head: Head, snapshot: Snapshot) -> Summary | None:
        spec, afresh = self._choose_spec(head, snapshot)
        publish(self.ledger, head, snapshot)
        commit = Commit(self.ledger, head, self.cluster)
        if self._correct(commit, snapshot, spec):
            return None
        base = snapshot.draft_for(spec) if afresh else snapshot
        if afresh and not base.parts:
            self.attempted.clear()  # another run may have discarded our draft
        if not self.attempted:
            if self.listed_at != head.number:  # an older listing could prune a newer input
                self.sources, self.listed_at = list_sources(self.settings), head.number
            listed = {source.uri for source in self.sources}
            self.gone = {uri: known for uri, known in base.inputs.items() if uri not in listed}
        gone = {uri for uri, known in self.gone.items() if base.inputs.get(uri) == known}
        if self._plan(commit, base, spec, afresh):
            return None
        if self._drop_doubles(commit, snapshot, base, gone):
            return None

        so_far = replace_fields(self.done, seconds=time.monotonic() - self.clock)
        summary = summarize(so_far, commit, snapshot, base, self.sources, self.settings)
        if afresh and summary.succeeded:
            self.own_spec = spec
            self.ledger.append_commit(head, drop_inputs(commit, base, gone))
        elif self.settings.prune and gone and summary.succeeded:
            if self.ledger.append_commit(head, drop_inputs(commit, base, gone)):
                self.done.pruned += len(gone)
        else:
            summary.has_new_loss = not self.damaged.isdisjoint(summary.lost)
            conclude(self.ledger, head, snapshot, self.settings, summary)
            return None if self.ledger.has_moved(head) else summary
        return None

    def _correct(self, commit: Commit, snapshot: Snapshot, spec: Spec) -> bool:
        """Commit what the audit finds, and clear what abandoned runs left. False if all is well."""
        audited = new = audit(commit, snapshot)
        if draft := snapshot.draft:
            if not self.is_tidy and draft.spec != spec:
                new = replace(new, draft=None)
            elif (audited_draft := audit(commit, draft)) is not draft:
                new = replace(new, draft=audited_draft)
        # Only once, since another run that is still going looks like an abandoned one.
        is_needed = new is not snapshot or (not self.is_tidy and has_leftovers(commit))
        if is_needed and not self.ledger.append_commit(commit.head, new):
            return True
        self.is_tidy = True
        self._note_losses(snapshot, audited)
        return is_needed

    def _plan(self, commit: Commit, base: Snapshot, spec: Spec, afresh: bool) -> bool:
        """Try to append a plan. False if there is nothing to label."""
        due = shards_to_label(commit, base, self.sources, self.settings)
        if not (shards := [shard for shard in due if shard.source.uri not in self.attempted]):
            return False
        head, units = commit.head, make_units(shards, self.settings, self.cluster)
        with copied_models(self.ledger, head, spec) as spec:
            plan = Plan(spec, self.input, afresh, brutus.__version__)
            name = self.ledger.stage_plan(head, plan, units)
        if self.ledger.append_plan(head, name):
            self.own_plan, self.own_spec = head.number + 1, spec
        return True

    def _drop_doubles(
        self, commit: Commit, snapshot: Snapshot, base: Snapshot, gone: set[str]
    ) -> bool:
        """Try to commit the removal of what is stored under a new name. False if nothing is."""
        is_allowed = allows_rejects(self.settings, self.sources, base.inputs)
        new = without_doubles(commit, base, gone, self.sources, failures=is_allowed)
        if new is base:
            return False
        whole = new if base is snapshot else replace(snapshot, draft=new)
        if self.ledger.append_commit(commit.head, whole):
            dropped = base.inputs.keys() - new.inputs.keys()
            smaller = [u for u, kept in new.inputs.items() if kept.counts != base.inputs[u].counts]
            self.done.renamed += len(dropped) + len(smaller)
            self.attempted -= dropped  # an emptied one is still listed, and is now new
            self.gone = {uri: new.inputs[uri] for uri in gone - dropped}
        return True

    def _note_losses(self, before: Snapshot, after: Snapshot) -> None:
        if after is not before:
            self.done.lost_parts += sorted(after.losses.keys() - before.losses.keys())
            self.damaged.update(
                uri for uri, known in after.inputs.items() if known.lost > before.inputs[uri].lost
            )
