from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brutus.core.errors import InputError
from brutus.core.propositions import Argument, Proposition
from brutus.core.sentences import DependencyTree, Sentence
from brutus.formats.output.conll05 import props_lines
from brutus.formats.parses.conll import format_conllu, read_conll
from brutus.formats.propbank.gold_conll import format_gold_conll, read_gold_conll
from brutus.formats.propbank.props import read_props

GOLD = """\
d 4 0 Talks  NNS (TOP(S(NP*) talk  talk.01     (V*) (ARG1-DSP*)    *    (ARG1*)
d 4 1 he     PRP (PRN(S(NP*) -     -           *    (ARG0*)        *    *
d 4 2 said   VBD (VP*)))     say   say.01      *    (V*)           *    *
d 4 3 had    VBD (VP*        have  have.01     *    (C-ARG1-DSP*   (V*) *
d 4 4 broken VBN (VP*        break break_up.08 *    *              *    (V*
d 4 5 up     RP  (PRT*)))))  -     -           *    *)             *    *)
"""
CONLLU = """\
# sent_id = d-0001
# text = Don't go
1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_
1\tDo\tdo\tAUX\tVB\t_\t3\taux\t3:aux\t_
2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t3:advmod|3.1:advmod\t_
3\tgo\tgo\tVERB\tVB\t_\t0\troot\t0:root\t_
3.1\tgo\tgo\tVERB\tVB\t_\t_\t_\t3:conj\t_
"""


def read(reader, text, **options):
    return list(reader(text.splitlines(keepends=True), "f", **options))


def test_gold_conll_keeps_main_verbs_apart_from_nouns_and_drops_dsp():
    [sentence] = read(read_gold_conll, GOLD)
    said = Argument("ARG1", 0, 1), Argument("ARG0", 1, 2), Argument("C-ARG1", 3, 6)
    assert sentence.id == "d.5"
    assert sentence.tree.labels[-1] == "S"
    assert sentence.propositions == (
        Proposition(2, "say.01", said),
        Proposition(4, "break_up.08", (Argument("ARG1", 0, 1),)),
    )
    assert sentence.nonverbal == (Proposition(0, "talk.01", kind="noun"),)
    assert read(read_gold_conll, format_gold_conll(sentence)) == [sentence]
    [whole] = read(read_gold_conll, GOLD, auxiliaries=True)
    assert [proposition.verb for proposition in whole.propositions] == [2, 3, 4]


def test_conllu_has_ids_lemmas_and_enhanced_edges_between_real_words():
    edges = (2, 0, "aux"), (2, 1, "advmod"), (-1, 2, "root")
    assert read(read_conll, CONLLU) == [
        Sentence(
            ("Do", "n't", "go"),
            ("VB", "RB", "VB"),
            ("do", "not", "go"),
            dependencies=DependencyTree((2, 2, -1), ("aux", "advmod", "root"), edges),
            id="d-0001",
        )
    ]


@pytest.mark.parametrize("separator", ["\t", " "])
def test_a_pound_sign_in_malt_tab_is_a_word(separator):
    [sentence] = read(read_conll, "# # 0 ROOT\n5 CD 1 NMOD\n".replace(" ", separator))
    assert (sentence.words, sentence.dependencies.heads) == (("#", "5"), (-1, 0))


@pytest.mark.parametrize(("reader", "text"), [(read_gold_conll, GOLD), (read_conll, CONLLU)])
def test_line_ends_and_blank_lines_do_not_matter(reader, text):
    saved = f"\ufeff{text}\n \n\t\n{text}".replace("\n", " \r\n")
    assert read(reader, saved) == read(reader, text) * 2


@pytest.mark.parametrize(
    ("reader", "text", "old", "new", "line", "cause"),
    [
        (
            read_gold_conll,
            GOLD,
            "4 2 said",
            "4 3 said",
            3,
            "expected a sentence number and token 2",
        ),
        (read_gold_conll, GOLD, "he     PRP", "he", 2, "found 11 columns"),
        (read_gold_conll, GOLD, "(PRT*)))))", "(PRT*))))", 6, "do not close"),
        (read_gold_conll, GOLD, "(ARG0*) ", "*) ", 2, "never opened"),
        (read_gold_conll, GOLD, "(ARG0*) ", "(ARG0* ", 2, "never closed"),
        (read_gold_conll, GOLD, "say.01", "-", 1, "3 rows have a roleset, but 4 columns"),
        (read_conll, CONLLU, "\t0\troot", "\t1\troot", 4, "cycle"),
        (read_conll, CONLLU, "\t0\troot", "\t7\troot", 6, "not a number from 0 to 3"),
        (read_conll, CONLLU, "2\tn't", "1\tn't", 5, "expected word 2"),
        (read_conll, "Go\tVB\t0\tROOT\n", "0", "NaN", 1, "the head 'NaN' is not a number"),
    ],
)
def test_a_bad_row_is_named_and_the_next_sentence_is_read(reader, text, old, new, line, cause):
    error, following = read(reader, text.replace(old, new) + "\n" + text)
    assert (error.source, error.line) == ("f", line)
    assert cause in error.cause
    assert [following] == read(reader, text)


@st.composite
def propositions(draw, length):
    cuts = sorted(draw(st.sets(st.integers(0, length))))
    verb = draw(st.integers(0, length - 1))
    roles = st.sampled_from(["ARG0", "ARGA", "ARGM-TMP", "C-ARG1", "R-ARGM-LOC"])
    spans = [(a, b) for a, b in pairwise(cuts) if not a <= verb < b]
    return Proposition(verb, "go.XX", tuple(Argument(draw(roles), *span) for span in spans))


@given(st.lists(propositions(7), unique_by=lambda proposition: proposition.verb))
def test_roles_read_back(drawn):
    verbs = tuple(sorted(drawn, key=lambda proposition: proposition.verb))
    assert read(read_props, "".join(props_lines(7, [("go", v) for v in drawn]))) == [verbs]
    sentence = Sentence(("",) * 7, ("VB",) * 7, propositions=verbs, id="d.1")
    assert read(read_gold_conll, format_gold_conll(sentence)) == [sentence]


@given(st.data())
def test_dependencies_read_back(data):
    words = tuple(data.draw(st.lists(st.sampled_from(["#", "_", "(", "a b", "2-3"]), min_size=1)))
    heads = tuple(data.draw(st.integers(-1, token - 1)) for token in range(len(words)))
    enhanced = tuple((head, token, "obl:in") for token, head in enumerate(heads))
    tree = DependencyTree(heads, ("obl",) * len(words), enhanced)
    sentence = Sentence(words, ("NN",) * len(words), dependencies=tree, id="d.1")
    assert read(read_conll, format_conllu(sentence)) == [sentence]


@given(st.sampled_from([GOLD, CONLLU]), st.integers(0, 400), st.text("()*-\t\n 0²_", max_size=3))
def test_no_edit_makes_a_reader_raise(text, place, new):
    for reader in read_gold_conll, read_conll, read_props:
        items = read(reader, text[:place] + new + text[place + 2 :])
        assert items
        assert all(isinstance(item, Sentence | tuple | InputError) for item in items)


def test_the_real_malt_samples_agree(data):
    tab, conll = (
        read(read_conll, (data / f"samples/malt/gum_news_iodine.{suffix}").read_text())
        for suffix in ("tab", "conll")
    )
    assert len(tab) == 41
    assert [(s.words, s.tags, s.dependencies) for s in tab] == [
        (s.words, s.tags, s.dependencies) for s in conll
    ]
