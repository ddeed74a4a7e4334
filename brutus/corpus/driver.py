"""A run's driver.

The ledger's entries alternate between a plan and its commit, and each is create-only. A driver
looks at the head. If it is a plan, its own or anyone's, the driver labels the units that have no
receipt and appends the commit. If it is a commit, the driver publishes it, then appends a plan for
whatever is new, or else concludes. Whoever loses a race just looks again.
"""

import time
from datetime import UTC, datetime
from functools import partial
from itertools import islice

from brutus import storage
from brutus.core.errors import ModelError
from brutus.core.settings.running import RunSettings
from brutus.corpus.attempts import attempt_task
from brutus.corpus.cluster import Cluster
from brutus.corpus.committing import finished_inputs, lost_inputs, next_snapshot
from brutus.corpus.ledger import Ledger
from brutus.corpus.models import store_models
from brutus.corpus.parts import read_rejects
from brutus.corpus.planning import make_tasks, make_units, unlabelled, weigh
from brutus.corpus.progress import Progress, Show
from brutus.corpus.publishing import conclude, publish, withdraw_success
from brutus.corpus.recipes import are_alike, choose_recipe
from brutus.corpus.sources import list_sources
from brutus.corpus.state import Head, Plan, Snapshot, total
from brutus.corpus.summary import EXAMPLES, Summary


def run_corpus(settings: RunSettings, cluster: Cluster, show: Show | None = None) -> Summary:
    return _Driver(settings, cluster, show).run()


class _Driver:
    def __init__(self, settings: RunSettings, cluster: Cluster, show: Show | None) -> None:
        self.settings, self.cluster, self.show = settings, cluster, show
        self.started, self.clock = datetime.now(UTC), time.monotonic()
        self.ledger = Ledger(storage.normalize(settings.output))
        self.input = storage.normalize(settings.input)
        self.first_head = self.ledger.head().number
        self.sources, self.listed_at = list_sources(settings), self.first_head
        self.ledger.refuse_foreign_files(settings.overwrite)
        self.may_restart = True  # until the folder has a plan of this run's choosing
        self.own_plan, self.is_labelled = 0, False
        self.labelled, self.inputs_labelled, self.pruned = total([]), 0, 0

    def run(self) -> Summary:
        while True:
            head = self.ledger.head()
            try:
                if head.plan:
                    self._finish(head)
                elif summary := self._follow_commit(head):
                    return summary
            except (storage.MissingFileError, ModelError) as error:
                if self.ledger.has_moved(head):
                    continue  # a later commit has deleted what this head needed
                if isinstance(error, ModelError):
                    raise
                raise self.ledger.incomplete(error) from error

    def _finish(self, head: Head) -> None:
        ledger, plan = self.ledger, self.ledger.plan(head)
        units, offsets = ledger.units(head)
        progress = Progress(ledger, head, [weigh(unit) for unit in units])
        if self._is_worth_labeling(head, plan):
            withdraw_success(ledger)
            tasks = make_tasks(units, progress.receipts, self.cluster.count_cores())
            with progress.shown(self.show):
                self.cluster.run(
                    partial(attempt_task, ledger, head, plan.recipe),
                    [[(unit, offsets[unit]) for unit in task] for task in tasks],
                )
            self.labelled = total([self.labelled, progress.counts])
            self.is_labelled |= head.number == self.own_plan and not progress.left()
            if progress.left() and not ledger.has_moved(head):
                raise storage.MissingFileError("the executors' receipts are not there")
        if not ledger.has_moved(head):
            finished = finished_inputs(units, progress.receipts)
            receipts = progress.receipts.values()
            snapshot = next_snapshot(ledger, head, plan, finished, receipts, self.cluster)
            if ledger.append_commit(head, snapshot):
                self.inputs_labelled += len(finished)
                self.pruned += len(plan.pruned)

    def _is_worth_labeling(self, head: Head, plan: Plan) -> bool:
        """A plan that another command left is committed as it stands: it may be a mistake.

        Only the plan that we found at the start, so that two drivers cannot take turns at it.
        """
        if head.number == self.own_plan:
            return True
        snapshot = self.ledger.snapshot(head)
        recipe, afresh = choose_recipe(self.settings, self.ledger, head, snapshot, self.may_restart)
        if afresh and plan.afresh and plan.input == self.input and are_alike(recipe, plan.recipe):
            self.may_restart = afresh = False  # an interrupted --overwrite goes on
        return head.number > self.first_head or (not afresh and plan.input == self.input)

    def _follow_commit(self, head: Head) -> Summary | None:
        snapshot = self.ledger.snapshot(head)
        recipe, afresh = choose_recipe(self.settings, self.ledger, head, snapshot, self.may_restart)
        publish(self.ledger, head, snapshot)
        if not self.is_labelled:
            if self.listed_at != head.number:  # an older listing could prune a newer input
                self.sources, self.listed_at = list_sources(self.settings), head.number
            base, names = Snapshot() if afresh else snapshot, set(self.ledger.names())
            sources = unlabelled(self.sources, base, lost_inputs(base, names))
            pruned = self._gone(base) if self.settings.prune else []
            if sources or pruned or any(part.name not in names for part in base.parts):
                units = make_units(sources, self.settings, self.cluster)
                recipe = store_models(self.ledger, head.number + 1, recipe) if afresh else recipe
                if self.ledger.append_plan(head, Plan(recipe, self.input, afresh, pruned), units):
                    self.own_plan, self.may_restart = head.number + 1, False
                return None
        summary = self._summarize(snapshot)
        conclude(self.ledger, head, snapshot, self.settings, summary)
        return None if self.ledger.has_moved(head) else summary

    def _gone(self, snapshot: Snapshot) -> list[str]:
        return sorted(snapshot.inputs.keys() - {source.uri for source in self.sources})

    def _summarize(self, snapshot: Snapshot) -> Summary:
        listed = {s.uri: known for s in self.sources if (known := snapshot.inputs.get(s.uri))}
        stored = total(known.counts for known in listed.values())
        rejects = (
            reject
            for part in snapshot.parts
            if part.holds_rejects and any(uri in listed for uri in part.sources)
            for reject in read_rejects(self.ledger.uri(part.name))
            if reject.source in listed
        )
        return Summary(
            output=self.ledger.folder,
            started=self.started,
            seconds=time.monotonic() - self.clock,
            inputs=len(self.sources),
            inputs_labelled=self.inputs_labelled,
            labelled=self.labelled,
            stored=stored,
            gone=len(snapshot.inputs) - len(listed),
            pruned=self.pruned,
            changed=[source.uri for source in unlabelled(self.sources, snapshot, ())],
            outdated=[uri for uri, known in listed.items() if known.outdated],
            first_rejects=list(islice(rejects, EXAMPLES)),
            too_many_rejects=not self.settings.allows(
                stored.rejects, stored.documents + stored.rejects
            ),
        )
