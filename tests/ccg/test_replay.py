import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brutus.ccg.categories import parse
from brutus.ccg.combinators import combine
from brutus.ccg.indices import Reach
from brutus.ccg.replay import replay
from brutus.core.forests import plant
from brutus.core.trees import Tree
from brutus.formats.parses.auto import read_auto

LEXICON = {
    "NP": "Ana Ben crews roads bridges",
    "N": "road firm",
    "NP[nb]/N": "the",
    "N/N": "old",
    "(N/N)/(N/N)": "very",
    "conj": "and",
    r"S[dcl]\NP": "flooded left",
    r"(S[dcl]\NP)/NP": "shut fixed",
    r"(S[b]\NP)/NP": "shut_ fix",
    r"S[b]\NP": "leave",
    r"S[pss]\NP": "closed",
    r"(S[dcl]\NP)/(S[b]\NP)": "will",
    r"(S[to]\NP)/(S[b]\NP)": "to",
    r"(S[dcl]\NP)/(S[to]\NP)": "tried",
    r"((S[dcl]\NP)/(S[to]\NP))/NP": "urged promised",
    r"(S[dcl]\NP)/S[dcl]": "said",
    r"(S[adj]\NP)/((S[to]\NP)/NP)": "hard",
    r"(S[dcl]\NP)/(S[adj]\NP)": "are",
    r"(S\NP)\(S\NP)": "today",
    r"((S\NP)\(S\NP))/(S[ng]\NP)": "after",
    r"(S[ng]\NP)/NP": "fixing",
    r"(NP\NP)/(S[dcl]\NP)": "which",
    r"(NP\NP)/(S[dcl]/NP)": "that",
    r"((NP\NP)/(S[dcl]\NP))/N": "whose",
    r"NP/(S[dcl]/NP)": "what",
}
CATEGORY = {word: category for category, words in LEXICON.items() for word in words.split()}


def derive(text):
    """Brackets hold two children, or `{PARENT child}` where no combinator gives the parent."""
    words, labels, arities, unclosed = [], [], [], [[]]
    for token in re.findall(r"\{\S+|[<>}]|\w+", text):
        if token[0] in "<{":
            unclosed.append([token[1:]])
            continue
        if token in ">}":
            label, *children = unclosed.pop()
            label = label or str(next(combine(*map(parse, children)))[1]).removesuffix("[nb]")
        else:
            label, children = CATEGORY[token], []
            words.append(token)
        labels.append(label)
        arities.append(len(children))
        unclosed[-1].append(label)
    return words, Tree(tuple(labels), tuple(arities))


def links(text, indexed=None):
    """Like `shut.2 roads`, with B or U after it if long-range."""
    words, derivation = derive(text)
    found = replay(*plant([derivation]), indexed and [indexed.get(word, "") for word in words])
    assert found.unexplained.tolist() == [0]
    return {
        f"{words[functor]}.{slot} {words[argument]} {' BU'[reach]}".strip()
        for functor, slot, argument, reach in zip(
            found.functor, found.slot, found.argument, found.reach, strict=True
        )
    }


def of(word, found):
    return {link for link in found if link.startswith(f"{word}.")}


def test_a_plain_clause():
    assert links("<crews <<shut <the <<very old> road>>> today>>") == {
        "shut.1 crews",
        "shut.2 road",
        "the.1 road",
        "very.2 old",
        "old.1 road",
        "today.2 shut",
    }


VP = r"S[dcl]\NP"


@pytest.mark.parametrize(
    ("text", "verb", "expected"),
    [
        ("<crews <which <shut roads>>>", "shut", "1 crews B, 2 roads"),
        (r"<roads <that <{S/(S\NP) crews} shut>>>", "shut", "1 crews, 2 roads U"),
        (r"<roads <that <{S/(S\NP) Ana} <will fix>>>>", "fix", "1 Ana B, 2 roads U"),
        (
            r"<roads <that <<{S/(S\NP) Ben} said> <{S/(S\NP) Ana} shut>>>>",
            "shut",
            "1 Ana, 2 roads U",
        ),
        ("<Ana <<whose firm> left>>", "left", "1 firm B"),
        (r"<what <{S/(S\NP) Ana} shut>>", "shut", "1 Ana, 2 what U"),
        (r"<roads {NP\NP closed}>", "closed", "1 roads B"),
        (r"<roads {NP\NP <{S/(S\NP) Ana} shut>}>", "shut", "1 Ana, 2 roads U"),
        ("<Ana <<urged Ben> <to leave>>>", "leave", "1 Ben B"),
        ("<Ana <<urged Ben> <to leave>>>", "urged", "1 Ana, 2 to, 3 Ben"),
        ("<Ana <tried <to leave>>>", "leave", "1 Ana B"),
        ("<Ana <will leave>>", "will", "1 Ana, 2 leave"),
        ("<roads <are <hard <to fix>>>>", "fix", "2 roads U"),
        ("<Ana <left <after <fixing roads>>>>", "fixing", "1 Ana B, 2 roads"),
        (r"<Ana <left {(S\NP)\(S\NP) <to <fix roads>>}>>", "fix", "1 Ana B, 2 roads"),
        (rf"<Ana {{{VP} <shut roads> {{{VP}[conj] and left}}}}>", "left", "1 Ana"),
        (rf"<Ana {{{VP} <shut roads> {{{VP}[conj] and left}}}}>", "shut", "1 Ana, 2 roads"),
        (
            rf"<Ana <{{({VP})/NP shut {{({VP})/NP[conj] and fixed}}}} roads>>",
            "fixed",
            "1 Ana, 2 roads",
        ),
        ("<Ana <shut {NP roads {NP[conj] and bridges}}>>", "shut", "1 Ana, 2 roads, 2 bridges"),
    ],
)
def test_dependencies_without_indices(text, verb, expected):
    assert of(verb, links(text)) == {f"{verb}.{link}" for link in expected.split(", ")}


def test_written_indices_win_over_derived_ones():
    promised = {"promised": r"((S[dcl]\NP_1)/(S[to]_2\NP_1:B)_2)/NP_3"}
    assert of("leave", links("<Ana <<promised Ben> <to leave>>>", promised)) == {"leave.1 Ana B"}


def test_a_coordination_has_a_head_for_each_conjunct_and_the_first_is_its_own():
    _, derivation = derive("{NP Ana {NP[conj] and {NP <the firm> {NP[conj] and Ben}}}}")
    found = replay(*plant([derivation]))
    assert found.heads[found.first_head[-2] :].tolist() == [0, 3, 5]
    assert found.head[-1] == 0


def test_an_unexplained_step_is_counted_and_the_rest_still_replays():
    sentences = [derive(text)[1] for text in ("<Ana left>", f"<Ben {{{VP} Ana left}}>")]
    found = replay(*plant(sentences))
    assert found.unexplained.tolist() == [0, 1]
    assert found.head[-1] == 4
    assert list(zip(found.functor, found.argument, strict=True)) == [(1, 0), (4, 2)]
    assert found.first_dependency.tolist() == [0, 0, 1, 1, 1, 2]


def test_an_empty_batch():
    found = replay(*plant([]))
    assert (len(found.head), len(found.functor), len(found.unexplained)) == (0, 0, 0)


LABELS = st.sampled_from([*LEXICON, "S[dcl]", ",", "NP[conj]", f"{VP}[conj]", r"S/(S\NP)", "FRAG"])


def grow(label, children):
    labels = [label for child in children for label in child.labels]
    arities = [arity for child in children for arity in child.arities]
    return Tree((*labels, label), (*arities, len(children)))


TREES = st.recursive(
    st.builds(grow, LABELS, st.just([])),
    lambda inner: st.builds(grow, LABELS, st.lists(inner, min_size=1, max_size=3)),
    max_leaves=12,
)


@given(TREES, TREES)
def test_any_tree_has_its_heads_inside_each_node_whatever_its_batch(other, tree):
    forest, labels = plant([tree])
    alone, together = replay(forest, labels), replay(*plant([other, tree]))
    assert ((forest.start <= alone.head) & (alone.head < forest.end)).all()
    assert (alone.heads[alone.first_head[:-1]] == alone.head).all()
    before = len(other.leaves())
    assert (together.argument[together.functor >= before] - before == alone.argument).all()


def numbered(sentence, indexed):
    found = replay(*plant([sentence.derivation]), sentence.indexed_categories if indexed else None)
    return set(zip(found.functor, found.slot, found.argument, found.reach, strict=True))


def read(reader, path):
    return list(reader(path.read_text().splitlines(), path.name))


@pytest.mark.parametrize("indexed", [True, False])
def test_the_first_sentence_of_ccgbank_has_the_dependencies_of_its_parg_file(data, indexed):
    sentence = read(read_auto, data / "samples/ccgbank/wsj_0001.converted.auto")[0]
    lines = (data / "samples/ccgbank/wsj_0001.1.parg").read_text().splitlines()
    rows = [line.split() for line in lines if line[:1].isdigit()]
    reaches = {"<XB>": Reach.BOUNDED, "<XU>": Reach.UNBOUNDED}
    gold = {(int(r[1]), int(r[3]), int(r[0]), reaches.get(r[-1], Reach.LOCAL)) for r in rows}
    assert numbered(sentence, indexed) == gold
    categories = [category.replace("[nb]", "") for category in sentence.derivation.leaves()]
    assert all(categories[int(row[1])] == row[2] for row in rows)


def test_derived_indices_find_every_dependency_that_ccgbanks_own_do(data):
    for sentence in read(read_auto, data / "samples/ccgbank/wsj-10.auto"):
        written, derived = numbered(sentence, True), numbered(sentence, False)
        assert written <= derived
        assert len(derived - written) <= 2
