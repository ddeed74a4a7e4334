"""The JSON that AllenNLP's semantic role labeler gave, and that relatio reads."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import msgspec

from brutus.formats.output.segments import Record, segments, verbs_of


def allennlp_result(record: Record) -> dict[str, Any]:
    words = _words(record)
    return {"verbs": [_verb(words, verb) for verb in verbs_of(record)], "words": words}


def _words(record: Record) -> list[str]:
    return [token["text"] for token in record["tokens"]]


def _verb(words: list[str], proposition: Record) -> dict[str, Any]:
    phrases, tags = [], []
    for role, start, end in segments(proposition, len(words)):
        phrase = " ".join(words[start:end])
        phrases.append(f"[{role}: {phrase}]" if role else phrase)
        tags += [f"B-{role}"] + [f"I-{role}"] * (end - start - 1) if role else ["O"] * (end - start)
    return {"verb": words[proposition["token"]], "description": " ".join(phrases), "tags": tags}


def write_allennlp(records: Iterable[Record], stream: BinaryIO) -> None:
    """One JSON array, with a sentence on each line."""
    stream.write(b"[")
    for number, record in enumerate(records):
        words = _words(record)
        stream.write(b"," * (number > 0) + b'\n{"verbs":[')
        # Each verb repeats the sentence, so a very long one is written a verb at a time.
        for place, verb in enumerate(verbs_of(record)):
            stream.write(b"," * (place > 0) + msgspec.json.encode(_verb(words, verb)))
        stream.write(b'],"words":' + msgspec.json.encode(words) + b"}")
    stream.write(b"\n]\n")
