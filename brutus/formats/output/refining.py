"""What the options of an export change in each record: names merged, doubtful labels dropped."""

import logging
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brutus.core.errors import SettingsError
from brutus.formats.output.aliases import AliasSource, load_aliases, with_aliases
from brutus.formats.output.nested import starts, unnest, with_columns, with_fields, with_items
from brutus.formats.output.table import TableName, lowest_confidence

_log = logging.getLogger(__name__)


class Refiner:
    """Checks the options and reads the aliases at once, so that a mistake costs no work."""

    def __init__(
        self,
        aliases: AliasSource | None = None,
        min_confidence: float | None = None,
        table: TableName = "propositions",
    ) -> None:
        if min_confidence is not None and not 0 <= min_confidence <= 1:
            raise SettingsError(
                f"the minimum confidence is from 0 to 1, such as 0.8, not {min_confidence:g}"
            )
        self._aliases = None if aliases is None else load_aliases(aliases)
        self._min_confidence = min_confidence
        self._whole_propositions = table == "propositions"
        self._nameless = 0

    def refine(self, records: pa.RecordBatch) -> pa.RecordBatch:
        """The same sentences, row for row."""
        if self._min_confidence:
            records = _confident(records, self._min_confidence, self._whole_propositions)
        if self._aliases:
            english = pc.not_equal(records["status"], "foreign")
            self._nameless += pc.and_(english, records["mentions"].is_null()).true_count
            records = with_aliases(records, self._aliases)
        return records

    def batches(self, records: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        yield from map(self.refine, records)
        self.report()

    def report(self) -> None:
        if self._nameless:
            _log.warning(
                f"The aliases could not apply to {self._nameless:,} sentences, whose records have "
                "no names; label their text again with the `news` model."
            )


def _confident(records: pa.RecordBatch, least: float, whole_propositions: bool) -> pa.RecordBatch:
    """Without the arguments under `least`.

    A proposition that lost its agent would read as another claim, so with `whole_propositions`
    one that has a doubtful numbered argument goes altogether.
    """
    propositions, record = unnest(records["propositions"])
    lists = propositions.field("arguments")
    arguments, predicate = unnest(lists)
    doubtful = pc.less(lowest_confidence(arguments, predicate, len(propositions)), least)

    kept = np.asarray(pc.greater_equal(arguments.field("confidence"), least).fill_null(True))
    kept_before = np.cumsum(kept) - kept
    first = starts(lists)[predicate]
    places = pa.array(kept_before - kept_before[first], pa.int32(), mask=~kept)
    antecedents = places.take(pc.add(arguments.field("antecedent"), first))
    arguments = with_fields(arguments, antecedent=antecedents).filter(kept)
    propositions = with_fields(
        propositions, arguments=with_items(lists, arguments, predicate[kept])
    )

    if whole_propositions:
        sound = ~np.asarray(doubtful.fill_null(False))
        propositions, record = propositions.filter(sound), record[sound]
    lists = with_items(records["propositions"], propositions, record)
    return with_columns(records, propositions=lists)
