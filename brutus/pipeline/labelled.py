"""What the pipeline yields."""

from dataclasses import dataclass

import pyarrow as pa

from brutus.core.documents import Reject
from brutus.core.sentences import Sentence


@dataclass(frozen=True, slots=True)
class Labelled:
    """The outcome of a run of entries: each one is a document, a reject or a failed parse."""

    records: pa.RecordBatch  # whole documents, in the input's order
    documents: int
    rejects: tuple[Reject, ...]
    no_parses: int
    words: int
    sentences: tuple[Sentence, ...] = ()  # each record's parse, if it was asked for
