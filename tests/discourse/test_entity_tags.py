"""Names from a parser's entity tags, which are given here beside a flat parse."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brutus.core.documents import Document
from brutus.core.parses import ENTITY_TYPES
from brutus.discourse import Syntax, annotate
from tests.records import batch, record

TYPES = [kind[:2] for kind in ENTITY_TYPES]


def names(tagged):
    """`Ana/Bpe Ortiz/Ipe left` is a person's name of two words, and then a word in none."""
    words, _, tags = zip(*(word.partition("/") for word in tagged.split()), strict=True)
    entities = np.full((len(words), 2, len(TYPES)), 0.001, np.float32)
    for row, tag in zip(entities, tags, strict=True):
        if tag:
            row["BI".index(tag[0]), TYPES.index(tag[1:])] = 0.99
    none, text = np.full(len(words), -1, np.int32), " ".join(words)
    syntax = Syntax(none, none + 1, ["root"], pa.array(words), entities)
    [result] = annotate(batch(record(text)), syntax, [Document(text=text)]).to_pylist()
    return [(x["text"], x["type"], x["name"]) for x in result["mentions"] if x["kind"] == "name"]


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("we met in tampa/Bpl bay/Ipl", [("tampa bay", "place")]),
        ("They told Ana/Bpe Acme/Bor lied", [("Ana", "person"), ("Acme", "organization")]),
        ("The Bank/Bor of/Ior Peru/Bpl shut", [("Bank of Peru", "organization")]),
        ("It sued Acme/Bor 's/Ior owner", [("Acme", "organization")]),
        ("Two Iraqi/Bot men left in May", []),
        ("They saw Hurricane/Bot Zed/Iot", [("Hurricane Zed", "other")]),
        ("Big Storm Shuts Roads", []),
    ],
)
def test_the_tags_decide_what_is_a_name(tagged, expected):
    assert [name[:2] for name in names(tagged)] == expected


def test_a_title_outside_the_tags_still_tells_two_people_apart():
    found = names("Tom/Bpe Baker/Ipe and Mary/Bpe Baker/Ipe met . Then Mrs Baker/Bpe left")
    assert found[-1] == ("Baker", "person", "Mary Baker")


WORDS = st.sampled_from(["Acme", "Dr", "of", "the", "and", "-", "'s", "Inc", "(", ")", ",", "oslo"])
TAGS = st.sampled_from(["", *(f"/{part}{kind}" for part in "BI" for kind in TYPES)])


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(WORDS, TAGS), min_size=1, max_size=8))
def test_any_tags_give_names_that_neither_start_nor_end_with_a_connective(tagged):
    for text, _, name in names(" ".join(map("".join, tagged))):
        assert name and not {text.split()[0], text.split()[-1]} & {"of", "the", "and", ","}
