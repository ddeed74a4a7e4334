"""The output's schema: one record per sentence."""

import pyarrow as pa

RECORD_FORMAT_VERSION = 2  # format 1 lacks the fields marked below; its predicates are all verbs

TOKEN = pa.struct(
    [
        ("text", pa.string()),
        ("lemma", pa.string()),
        ("tag", pa.string()),
        ("start", pa.int32()),
        ("end", pa.int32()),
    ]
)
ARGUMENT = pa.struct(
    [
        ("role", pa.string()),
        ("token_start", pa.int32()),
        ("token_end", pa.int32()),
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("text", pa.string()),
        ("heads", pa.list_(pa.int32())),
        ("preposition", pa.string()),
        ("antecedent", pa.int32()),
        ("confidence", pa.float64()),
        # Since format 2:
        ("names", pa.list_(pa.string())),
    ]
)
SPEAKER = pa.struct(
    [
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("text", pa.string()),
        ("name", pa.string()),
    ]
)
PROPOSITION = pa.struct(
    [
        ("token", pa.int32()),
        ("lemma", pa.string()),
        ("roleset", pa.string()),
        ("voice", pa.string()),
        ("negated", pa.bool_()),
        ("modal", pa.string()),
        ("parent", pa.int32()),
        ("arguments", pa.list_(ARGUMENT)),
        # Since format 2:
        ("kind", pa.string()),
        ("factuality", pa.string()),
        ("cue", pa.int32()),
        ("speaker", SPEAKER),
        ("event_date", pa.string()),
    ]
)
MENTION = pa.struct(
    [
        ("token_start", pa.int32()),
        ("token_end", pa.int32()),
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("text", pa.string()),
        ("kind", pa.string()),
        ("type", pa.string()),
        ("name", pa.string()),
        ("confidence", pa.float64()),
    ]
)
RECORD = pa.schema(
    [
        ("source", pa.string()),
        ("doc_index", pa.int64()),
        ("doc_id", pa.string()),
        ("doc_hash", pa.string()),
        ("date", pa.string()),
        ("meta", pa.map_(pa.string(), pa.string())),
        ("section", pa.string()),
        ("sentence", pa.int32()),
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("text", pa.string()),
        ("status", pa.string()),
        ("tokens", pa.list_(TOKEN)),
        ("propositions", pa.list_(PROPOSITION)),
        # Since format 2:
        ("mentions", pa.list_(MENTION)),
    ]
)
REQUIRED_FIELDS = [name for name in RECORD.names if name != "mentions"]  # in every format
