import pyarrow as pa

from brutus import Sentences
from tests.records import argument, batch, record, roads, verb


def sentences(*records):
    return Sentences(pa.Table.from_batches([batch(*records)]))


def test_results_print_as_what_they_mean():
    [sentence] = sentences(roads())
    [shut] = sentence.propositions
    assert repr(sentence) == "<Sentence 'Crews shut the roads .': shut.01>"
    assert repr(shut) == "<Proposition shut.01(ARG0='Crews', ARG1='the roads')>"
    assert repr(shut.arguments[1]) == "<Argument ARG1: 'the roads'>"
    assert str(sentence).splitlines()[-1] == "    affected (ARG1)  the roads"
    assert repr(sentences()) == "<no sentences>"


def test_a_notebook_gets_marked_roles_and_no_markup_of_the_text():
    left = record("1<2&3<script> left", verb(1, "leave.11", argument("ARG0", 0, 1)))
    html = sentences(left, record("<img>"))._repr_html_()
    assert html.count("<mark") == 2
    assert "1&lt;2&amp;3" in html
    assert "<script" not in html
    assert "<img" not in html
    assert "leave.11" in sentences(left)[0]._repr_html_()


def test_a_long_result_shows_only_its_start():
    many = sentences(*[roads()] * 60)
    assert repr(many).endswith("… and 10 more sentences")
    assert many._repr_html_().count("shut.01") == 50
    assert str(many).count("shut.01") == 60
