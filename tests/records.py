"""Records written out in a short notation, for tests that should not depend on a model."""

import re

import pyarrow as pa

from brutus.core.records import RECORD


def record(text, *propositions, **fields):
    """A record of `text`, whose tokens are separated by spaces and whose lemmas are lower case."""
    tokens = [
        {"text": m[0], "lemma": m[0].lower(), "tag": "NN", "start": m.start(), "end": m.end()}
        for m in re.finditer(r"[^ ]+", text)
    ]
    for argument in (a for p in propositions for a in p["arguments"]):
        argument["start"] = tokens[argument["token_start"]]["start"]
        argument["end"] = tokens[argument["token_end"] - 1]["end"]
        argument["text"] = text[argument["start"] : argument["end"]]
    return {
        "source": "/news/a.jsonl",
        "doc_index": 0,
        "doc_id": "a1",
        "doc_hash": "00",
        "date": None,
        "meta": {},
        "section": "body",
        "sentence": 0,
        "start": 0,
        "end": len(text),
        "text": text,
        "status": "parsed",
        "tokens": tokens,
        "propositions": list(propositions),
        "mentions": None,
    } | fields


def verb(token, roleset, *arguments, **fields):
    return {
        "token": token,
        "lemma": roleset.split(".")[0],
        "roleset": roleset,
        "voice": "active",
        "negated": False,
        "modal": None,
        "parent": None,
        "arguments": list(arguments),
        "kind": "verb",
        "factuality": None,
        "cue": None,
        "speaker": None,
        "event_date": None,
    } | fields


def argument(role, start, end, **fields):
    """An argument over these tokens, headed by the last."""
    return {
        "role": role,
        "token_start": start,
        "token_end": end,
        "heads": [end - 1],
        "preposition": None,
        "antecedent": None,
        "confidence": 0.9,
        "names": None,
    } | fields


def batch(*records):
    return pa.RecordBatch.from_pylist(list(records), RECORD)


def roads(**fields):
    shut = verb(1, "shut.01", argument("ARG0", 0, 1), argument("ARG1", 2, 4))
    return record("Crews shut the roads .", shut, **fields)


def denial(**fields):
    return record(
        "Oslo and Bergen denied sinking the ship .",
        verb(3, "deny.01", argument("ARG0", 0, 3, heads=[0, 2]), argument("ARG1", 4, 7, heads=[4])),
        verb(4, "sink.01", argument("ARG0", 0, 3, heads=[0, 2]), argument("ARG1", 5, 7), parent=3),
        **fields,
    )


def mention(text, token, name):
    """A person's name of one token, at the start of the document."""
    span = {"token_start": token, "token_end": token + 1, "start": 0, "end": len(text)}
    return span | {"text": text, "kind": "name", "type": "person", "name": name, "confidence": 0.9}


def refusal(**fields):
    """A sentence with every field that the discourse step fills."""
    agent = argument("ARG0", 0, 1, names=["Ana Ortiz"], confidence=0.95)
    return record(
        "Ortiz refused to meet Moscow and Kremlin on Monday , aides said .",
        verb(1, "refuse.01", dict(agent), factuality="asserted"),
        verb(
            3,
            "meet.03",
            agent,
            argument("ARG1", 4, 7, heads=[4, 6], names=["Moscow", "Kremlin"], confidence=0.7),
            argument("ARGM-TMP", 7, 9, names=[], preposition="on", confidence=0.4),
            parent=1,
            factuality="denied",
            cue=1,
            speaker={"start": 53, "end": 58, "text": "aides", "name": "Kremlin"},
            event_date="2024-03-04",
        ),
        **{"mentions": [mention("Ortiz", 0, "Ana Ortiz")]} | fields,
    )


def story(text, doc_index, **fields):
    """The records of a document, with a sentence for each line and a proposition in each."""
    about = {"doc_index": doc_index, "doc_id": f"d{doc_index}"} | fields
    lines = enumerate(text.splitlines())
    return [record(line, verb(0, "say.01"), sentence=number, **about) for number, line in lines]
