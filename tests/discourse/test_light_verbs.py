"""A noun beside the verb that carries it out, on parses of our own."""

import numpy as np
import pyarrow as pa
import pytest

from brutus.core.documents import Document
from brutus.discourse import Syntax, annotate
from tests.records import argument, batch, record, verb


def annotated(parse, *propositions):
    """A word is written `form/TAG/head/relation`, and heads count from 1."""
    forms, tags, heads, relations = zip(*(word.split("/") for word in parse.split()), strict=True)
    sentence = record(text := " ".join(forms), *propositions, date="2024-03-06")
    for token, tag in zip(sentence["tokens"], tags, strict=True):
        token["tag"] = tag
    names = sorted(set(relations))
    codes = np.array([names.index(relation) for relation in relations], np.int32)
    syntax = Syntax(np.array(heads, np.int32) - 1, codes, names, pa.array(forms))
    [result] = annotate(
        batch(sentence), syntax, [Document(text=text, date="2024-03-06")]
    ).to_pylist()
    return result["propositions"]


@pytest.mark.parametrize("light", ["make.LV", "have.LV"])
def test_a_light_verbs_negation_counts_once(light):
    found = annotated(
        """She/PRP/4/nsubj did/VBD/4/aux not/RB/4/advmod make/VB/0/root a/DT/6/det
        decision/NN/4/obj""",
        verb(3, light, argument("ARGM-PRR", 5, 6)),
        verb(5, "decide.01", argument("ARGM-NEG", 2, 3), kind="noun", negated=True),
    )
    assert [(each["factuality"], each["cue"]) for each in found] == [("denied", 2)] * 2


@pytest.mark.parametrize(
    ("roleset", "timed", "dates"),
    [
        ("launch.01", 0, ["2024-03-04", "2024-03-04"]),
        ("make.LV", 1, ["2024-03-04", "2024-03-04"]),
        ("condemn.01", 0, ["2024-03-04", None]),
        ("condemn.01", 1, [None, "2024-03-04"]),
    ],
)
def test_a_noun_shares_the_date_of_a_verb_that_carries_it_out(roleset, timed, dates):
    propositions = verb(1, roleset), verb(3, "attack.01", kind="noun")
    propositions[timed]["arguments"].append(argument("ARGM-TMP", 4, 6))
    parse = f"""Rebels/NNS/2/nsubj did/VBD/0/root an/DT/4/det attack/NN/2/obj on/IN/6/case
    Monday/NNP/{2 + 2 * timed}/obl"""
    assert [each["event_date"] for each in annotated(parse, *propositions)] == dates
