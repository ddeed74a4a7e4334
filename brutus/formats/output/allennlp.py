"""The JSON that AllenNLP's semantic role labeler gave, and that relatio reads."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import msgspec

from brutus.formats.output.segments import Record, stretches


def allennlp_result(record: Record) -> dict[str, Any]:
    words = [token["text"] for token in record["tokens"]]
    return {"verbs": [_verb(words, verb) for verb in record["propositions"]], "words": words}


def _verb(words: list[str], proposition: Record) -> dict[str, Any]:
    phrases, tags = [], []
    for role, start, end in stretches(proposition, len(words)):
        phrase = " ".join(words[start:end])
        phrases.append(f"[{role}: {phrase}]" if role else phrase)
        tags += [f"B-{role}"] + [f"I-{role}"] * (end - start - 1) if role else ["O"] * (end - start)
    return {"verb": words[proposition["token"]], "description": " ".join(phrases), "tags": tags}


def write_allennlp(records: Iterable[Record], stream: BinaryIO) -> None:
    """One JSON array, with a sentence on each line."""
    stream.write(b"[")
    for number, record in enumerate(records):
        stream.write((b",\n" if number else b"\n") + msgspec.json.encode(allennlp_result(record)))
    stream.write(b"\n]\n")
