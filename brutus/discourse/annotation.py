"""Records in, and the same records out with what their documents say of them."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from brutus.core.documents import Document
from brutus.discourse.clauses import Clauses
from brutus.discourse.dates import event_dates
from brutus.discourse.factuality import factuality_of
from brutus.discourse.fields import mention_column, names_column, speaker_column
from brutus.discourse.names.ranker import fitted_weights
from brutus.discourse.names.references import read, resolve
from brutus.discourse.view import Syntax, unnest, view_of


def annotate(
    records: pa.RecordBatch, syntax: Syntax, documents: Sequence[Document]
) -> pa.RecordBatch:
    """Fill in names, factuality, speakers and dates. `records` are all those of `documents`."""
    if not len(syntax.head):
        return records
    view = view_of(records, syntax, documents)
    reading = read(view)
    references = resolve(reading, fitted_weights())
    of_argument = {"names": names_column(reading, references)}
    of_proposition = {"speaker": speaker_column(reading, references)}
    clauses = Clauses(view)
    factuality = factuality_of(clauses)
    of_proposition |= factuality.columns(clauses) | event_dates(clauses, factuality)

    first_proposition, propositions = unnest(records["propositions"])
    first_argument, arguments = unnest(propositions.field("arguments"))
    of_proposition["arguments"] = pa.ListArray.from_arrays(
        first_argument, _replace(arguments, of_argument)
    )
    of_record = {
        "mentions": mention_column(reading, references),
        "propositions": pa.ListArray.from_arrays(
            first_proposition, _replace(propositions, of_proposition)
        ),
    }
    return pa.RecordBatch.from_struct_array(_replace(records.to_struct_array(), of_record))


def _replace(structs: pa.StructArray, columns: Mapping[str, pa.Array]) -> pa.StructArray:
    fields = list(structs.type)
    arrays = [columns[f.name] if f.name in columns else structs.field(f.name) for f in fields]
    return pa.StructArray.from_arrays(arrays, fields=fields)
