"""Records in, and the same records out with what their documents say of them."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from brutus.core.documents import Document
from brutus.discourse.view import Syntax, unnest, view_of


def annotate(
    records: pa.RecordBatch, syntax: Syntax, documents: Sequence[Document]
) -> pa.RecordBatch:
    """Fill in names, factuality, speakers and dates. `records` are all those of `documents`."""
    if not len(syntax.head):
        return records
    view_of(records, syntax, documents)
    of_argument: dict[str, pa.Array] = {}
    of_proposition: dict[str, pa.Array] = {}

    first_proposition, propositions = unnest(records["propositions"])
    first_argument, arguments = unnest(propositions.field("arguments"))
    of_proposition["arguments"] = pa.ListArray.from_arrays(
        first_argument, _replace(arguments, of_argument)
    )
    of_record = {
        "propositions": pa.ListArray.from_arrays(
            first_proposition, _replace(propositions, of_proposition)
        ),
    }
    return pa.RecordBatch.from_struct_array(_replace(records.to_struct_array(), of_record))


def _replace(structs: pa.StructArray, columns: Mapping[str, pa.Array]) -> pa.StructArray:
    fields = list(structs.type)
    arrays = [columns.get(field.name, structs.field(field.name)) for field in fields]
    return pa.StructArray.from_arrays(arrays, fields=fields)
