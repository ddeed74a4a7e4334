"""A batch of records as flat columns of events, arguments and parties, which the page counts."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brutus.core.arrays import ranges
from brutus.formats.output.nested import starts, unnest
from brutus.text.dates import article_date
from brutus.text.markup import readable

TIMELINE_KEYS = ["roleset", "lemma", "factuality", "day"]
TRIPLE_KEYS = ["agent", "patient", *TIMELINE_KEYS]


def map_distinct(function: Callable[[str], str | None], column: pa.Array) -> pa.Array:
    """`function` of each string, called once for each distinct one. Nulls stay null."""
    encoded = column.dictionary_encode()
    results = pa.array(map(function, encoded.dictionary.to_pylist()), pa.string())
    return results.take(encoded.indices)


def article_days(dates: pa.Array) -> pa.Array:
    """Each article's date as `2024-03-04`, and null where it has no single reading."""
    return map_distinct(lambda date: str(article_date(date) or "") or None, dates)


class Events:
    """The propositions of some records, in order."""

    def __init__(self, records: pa.RecordBatch) -> None:
        self.records = records
        self.propositions, self.sentence = unnest(records["propositions"])
        self.arguments, self.event_of_argument = unnest(self.propositions.field("arguments"))

    @cached_property
    def keys(self) -> pa.Table:
        """A row per event, in the columns `TIMELINE_KEYS`."""
        field = self.propositions.field
        # A model that gives no factuality still sees a plain "not".
        fallback = pc.if_else(field("negated").fill_null(False), "denied", "unknown")
        factuality = pc.coalesce(field("factuality"), fallback)
        day = article_days(self.records["date"]).take(self.sentence)
        return pa.table([field("roleset"), field("lemma"), factuality, day], TIMELINE_KEYS)

    @cached_property
    def parties(self) -> pa.Table:
        """Whom each `argument` stands for: a row per `name`, or else per head that is a noun.

        `named` is false for such a noun. Where the model gives no names, proper nouns stand in.
        """
        names, argument_of_name = unnest(self.arguments.field("names"))
        heads, argument = unnest(self.arguments.field("heads"))
        tokens = self.records["tokens"].flatten()
        first_token = starts(self.records["tokens"])
        head = first_token[self.sentence[self.event_of_argument[argument]]] + heads.to_numpy()
        tags = tokens.field("tag").fill_null("")
        wanted = np.asarray(pc.starts_with(tags, "NN"))[head] & ~np.isin(argument, argument_of_name)
        head, argument = head[wanted], argument[wanted]

        proper = np.asarray(pc.starts_with(tags, "NNP"))
        nouns = pc.if_else(
            proper[head],
            _proper_names(tokens.field("text"), proper, first_token, head),
            tokens.field("lemma").take(head),
        )
        named = proper[head] & np.asarray(self.arguments.field("names").is_null())[argument]
        table = pa.table(
            {
                "argument": np.concatenate([argument_of_name, argument]),
                "name": pa.concat_arrays([names, map_distinct(readable, nouns)]),
                "named": np.concatenate([np.ones(len(names), bool), named]),
            }
        )
        return table.drop_null().sort_by("argument")

    def triples(self) -> pa.Table:
        """A row per named agent and named patient of an event: `TRIPLE_KEYS` and `sentence`."""
        if self.arguments.field("names").null_count:
            named = self.parties.filter(self.parties["named"])
            names, argument = named["name"], named["argument"].to_numpy()
        else:
            names, argument = unnest(self.arguments.field("names"))
        roles = self.arguments.field("role").take(argument)
        agents, patients = (
            pa.table({"event": self.event_of_argument[argument], column: names})
            .filter(pc.equal(roles, role))
            .group_by(["event", column], use_threads=False)
            .aggregate([])
            for column, role in (("agent", "ARG0"), ("patient", "ARG1"))
        )
        pairs = agents.join(patients, "event", join_type="inner", use_threads=False)
        event = pairs["event"].to_numpy()
        columns = [pairs["agent"], pairs["patient"], *self.keys.take(event).columns]
        return pa.table([*columns, self.sentence[event]], [*TRIPLE_KEYS, "sentence"])


def _proper_names(
    words: pa.Array, proper: np.ndarray, first_token: np.ndarray, heads: np.ndarray
) -> pa.Array:
    """Each head with the proper nouns just before it: "United States" for "States"."""
    continues = proper & np.roll(proper, 1)
    continues[first_token[first_token < len(proper)]] = False
    run_start = np.maximum.accumulate(np.where(continues, 0, np.arange(len(proper))))
    offsets, tokens = ranges(run_start[heads], heads + 1)
    return pc.binary_join(pa.ListArray.from_arrays(offsets, words.take(tokens)), " ")
