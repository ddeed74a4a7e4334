import random
from dataclasses import replace

import pytest

from brutus.ccg.rules import unexplained_steps
from brutus.convert.conversion import ConversionError, convert
from brutus.core.propositions import Argument, Proposition
from brutus.core.sentences import DependencyTree, Sentence
from brutus.formats.parses.auto import read_auto
from brutus.formats.parses.penn import Node, read_raw_trees, sentence_of

VP_ADJUNCT = r"(S\NP)\(S\NP)"


def raw_tree(text):
    [(_, raw)] = read_raw_trees([text], "test")
    return raw


def categories(sentence):
    return dict(zip(sentence.words, sentence.derivation.leaves(), strict=True))


def from_penn(text):
    raw = raw_tree(text)
    return convert(sentence_of(raw), raw)


def from_bare(text, *propositions, **evidence):
    return convert(replace(sentence_of(raw_tree(text)), propositions=propositions, **evidence))


def proposition(verb, roleset, *arguments):
    return Proposition(verb, roleset, tuple(Argument(*argument) for argument in arguments))


CONSTRUCTIONS = {
    "transitive": (
        "(S (NP-SBJ (NNS Crews)) (VP (VBD shut) (NP (DT the) (JJ icy) (NNS roads))) (. .))",
        r"Crews N  shut (S[dcl]\NP)/NP  the NP[nb]/N  icy N/N  roads N  . .",
    ),
    "auxiliaries": (
        "(S (NP-SBJ (PRP It)) (VP (MD may) (RB not) (VP (VB have) (VP (VBN been) (VP (VBN sold)"
        " (NP (-NONE- *)) (PP (IN by) (NP-LGS (NNP Ada))))))))",
        r"may (S[dcl]\NP)/(S[b]\NP)  not (S\NP)\(S\NP)  have (S[b]\NP)/(S[pt]\NP)"
        r"  been (S[pt]\NP)/(S[pss]\NP)  sold S[pss]\NP  by ((S\NP)\(S\NP))/NP",
    ),
    "PP argument and adjuncts": (
        "(S (ADVP (RB Still)) (NP-SBJ (PRP we)) (ADVP (RB often)) (VP (VBD relied) (PP-CLR (IN on)"
        " (NP (NN luck))) (NP-TMP (JJ last) (NN year))))",
        r"Still S/S  often (S\NP)/(S\NP)  relied (S[dcl]\NP)/PP  on PP/NP  year (S\NP)\(S\NP)",
    ),
    "possessive and amount": (
        "(NP (NP (NP (DT the) (NN town) (POS 's)) (NN debt)) (PP (IN of) (NP (QP ($ $) (CD 4)"
        " (CD million)))))",
        r"'s (NP[nb]/N)\NP  debt N  of (NP\NP)/NP  $ N/N[num]  4 N/N  million N[num]",
    ),
    "more than": (
        "(NP (QP (JJR more) (IN than) (CD 40)) (NNS boats))",
        r"more S[adj]\NP  than ((N/N)/(N/N))\(S[adj]\NP)  40 N/N",
    ),
    "subject relative": (
        "(NP (NP (NNS ships)) (SBAR (WHNP-1 (WDT that)) (S (NP-SBJ (-NONE- *T*-1))"
        " (VP (VBD sank)))))",
        r"that (NP\NP)/(S[dcl]\NP)  sank S[dcl]\NP",
    ),
    "object relative before a PP": (
        "(NP (NP (NNS books)) (SBAR (WHNP-1 (WDT which)) (S (NP-SBJ (PRP she)) (VP (VBD put)"
        " (NP (-NONE- *T*-1)) (PP-PUT (IN on) (NP (NNS shelves)))))))",
        r"which (NP\NP)/(S[dcl]/NP)  she NP  put ((S[dcl]\NP)/PP)/NP",
    ),
    "extraction from both conjuncts": (
        "(NP (NP (NNS hats)) (SBAR (WHNP-1 (-NONE- 0)) (S (NP-SBJ (PRP we)) (VP (VP (VBP make)"
        " (NP (-NONE- *T*-1))) (CC and) (VP (VBP sell) (NP (-NONE- *T*-1)))))))",
        r"make (S[dcl]\NP)/NP  and conj  sell (S[dcl]\NP)/NP",
    ),
    "extracted lower subject": (
        "(NP (NP (NNS men)) (SBAR (WHNP-1 (WP who)) (S (NP-SBJ (PRP she)) (VP (VBD said) (SBAR"
        " (-NONE- 0) (S (NP-SBJ (-NONE- *T*-1)) (VP (VBD lied))))))))",
        r"who (NP\NP)/(S[dcl]/NP)  said ((S[dcl]\NP)/NP)/(S[dcl]\NP)",
    ),
    "pied piping": (
        "(NP (NP (NNS towns)) (SBAR (WHPP (IN in) (WHNP (WDT which))) (S (NP-SBJ (PRP we))"
        " (VP (VBD slept)))))",
        r"in (NP\NP)/NP  which ((NP\NP)/S[dcl])\((NP\NP)/NP)",
    ),
    "tough adjective": (
        "(ADJP (JJ hard) (SBAR (WHNP-1 (-NONE- 0)) (S (NP-SBJ (-NONE- *)) (VP (TO to) (VP (VB fix)"
        " (NP (-NONE- *T*-1)))))))",
        r"hard (S[adj]\NP)/((S[to]\NP)/NP)  fix (S[b]\NP)/NP",
    ),
    "question": (
        "(SBARQ (WHNP-1 (WP What)) (SQ (VBD did) (NP-SBJ (PRP he)) (VP (VB buy)"
        " (NP (-NONE- *T*-1)))) (. ?))",
        r"What S[wq]/(S[q]/NP)  did (S[q]/(S[b]\NP))/NP  buy (S[b]\NP)/NP",
    ),
    "complementizers": (
        "(S (NP-SBJ (PRP I)) (VP (VBP know) (SBAR (IN that) (S (NP-SBJ (PRP she)) (VP (VBD asked)"
        " (SBAR (IN whether) (S (NP-SBJ (EX there)) (VP (VBD was) (NP-PRD (NN time))))))))))",
        r"know (S[dcl]\NP)/S[em]  that S[em]/S[dcl]  whether S[qem]/S[dcl]  there NP[thr]"
        r"  was (S[dcl]\NP[thr])/NP",
    ),
    "for-clause": (
        "(S (NP-SBJ (PRP We)) (VP (VBD waited) (SBAR (IN for) (S (NP-SBJ (PRP him)) (VP (TO to)"
        " (VP (VB go)))))))",
        r"waited (S[dcl]\NP)/S[for]  for (S[for]/(S[to]\NP))/NP",
    ),
    "small clause": (
        "(S (NP-SBJ (NN Rain)) (VP (VBD made) (S (NP-SBJ (PRP them)) (ADJP-PRD (JJ late)))))",
        r"made ((S[dcl]\NP)/(S[adj]\NP))/NP  late S[adj]\NP",
    ),
    "reduced relative and purpose clause": (
        "(S (NP-SBJ (NP (NNS Men)) (VP (VBN hired) (NP (-NONE- *)))) (VP (VBD ran) (S-PRP"
        " (NP-SBJ (-NONE- *)) (VP (TO to) (VP (VB help))))))",
        r"hired S[pss]\NP  ran S[dcl]\NP  to (S[to]\NP)/(S[b]\NP)",
    ),
    "quotation first": (
        "(S (`` ``) (S-TPC (NP-SBJ (PRP We)) (VP (VBD won))) (, ,) ('' '') (NP-SBJ (PRP she))"
        " (VP (VBD said) (NP-TMP (NNP Friday))))",
        r"`` LQU  '' RQU  said (S[dcl]\S[dcl])\NP  Friday S\S",
    ),
    "quotation with inversion": (
        "(SINV (S-TPC (NP-SBJ (PRP We)) (VP (VBD won))) (, ,) (VP (VBD said)) (NP-SBJ (NNP Ada)))",
        r"said (S[dcl]\S[dcl])/NP",
    ),
    "quotation wrapped round": (
        "(S (NP-SBJ (NNS Prices)) (PRN (, ,) (S (NP-SBJ (PRP she)) (VP (VBD said))) (, ,))"
        " (VP (VBD fell)))",
        r"said (S[dcl]\NP)/S[dcl]  fell S[dcl]\NP",
    ),
    "brackets and a split hyphen": (
        "(NP (NP (ADJP (NN state) (HYPH -) (VBN run)) (NN radio)) (PRN (-LRB- -LRB-)"
        " (NP (NNP SR)) (-RRB- -RRB-)))",
        r"state (N/N)/(N/N)  - HYPH  run N/N  ( (NP\NP)/NP  ) RRB",
    ),
    "shared object": (
        "(VP (VB buy) (, ,) (VB mend) (CC or) (VB sell) (NP (NNS cars)))",
        r"buy (S[b]\NP)/NP  mend (S[b]\NP)/NP  or conj  sell (S[b]\NP)/NP",
    ),
    "only punctuation": ("(X (NFP ***) (. !))", "*** :  ! ."),
}


@pytest.mark.parametrize(("tree", "expected"), CONSTRUCTIONS.values(), ids=CONSTRUCTIONS)
def test_words_get_ccgbank_categories(tree, expected):
    wanted = dict(pair.split() for pair in expected.split("  "))
    found = categories(from_penn(tree))
    assert {word: found[word] for word in wanted} == wanted


def test_an_object_relative_raises_its_subject_and_composes():
    sentence = from_penn(
        "(NP (NP (NNS hats)) (SBAR (WHNP-1 (-NONE- 0)) (S (NP-SBJ (PRP we)) (VP (VBP make)"
        " (NP (-NONE- *T*-1))))))"
    )
    steps = r"N NP NP S/(S\NP) (S[dcl]\NP)/NP S[dcl]/NP NP\NP NP"
    assert sentence.derivation.labels == tuple(steps.split())


def test_an_appositive_is_a_conjunct():
    sentence = from_penn("(NP (NP (NNP Ada)) (, ,) (NP (PRP$ our) (NN mayor)) (, ,))")
    derivation = sentence.derivation
    assert derivation.spans()[derivation.labels.index("NP[conj]")] == (1, 4)


def test_a_comma_stays_out_of_an_antecedent():
    sentence = from_penn("(NP (NP (NNP Ada)) (, ,) (SBAR (WHNP (WP who)) (S (VP (VBD left)))))")
    assert (0, 2) not in sentence.derivation.spans()


@pytest.mark.parametrize(
    ("role", "preposition"), [("ARG2", "PP/NP"), ("ARGM-LOC", f"({VP_ADJUNCT})/NP")]
)
def test_roles_tell_arguments_from_adjuncts(role, preposition):
    tree = "(S (NP (PRP We)) (VP (VBD sat) (PP (IN on) (NP (NNS crates)))))"
    sentence = from_bare(tree, proposition(1, "sit.01", (role, 2, 4)))
    assert categories(sentence)["on"] == preposition


RELATIVE = "(NP (NP (NN {})) (SBAR (S (NP (PRP we)) (VP (VBD left)))))"


@pytest.mark.parametrize(
    ("noun", "role", "verb"),
    [("town", "ARG1", r"(S[dcl]\NP)/NP"), ("day", "ARGM-TMP", r"S[dcl]\NP")],
)
def test_roles_find_the_gap_in_a_tree_without_traces(noun, role, verb):
    sentence = from_bare(RELATIVE.format(noun), proposition(2, "leave.11", (role, 0, 1)))
    assert categories(sentence)["left"] == verb


def test_enhanced_dependencies_find_it_too():
    graph = DependencyTree((-1, 2, 0), ("root", "nsubj", "acl:relcl"), ((2, 0, "obj"),))
    sentence = from_bare(RELATIVE.format("town"), dependencies=graph)
    assert categories(sentence)["left"] == r"(S[dcl]\NP)/NP"


def test_basic_dependencies_tell_an_adverbial_noun_from_an_object():
    tree = "(S (NP (PRP We)) (VP (VBD left) (NP (NN Easter))))"
    graph = DependencyTree((1, -1, 1), ("nsubj", "root", "obl:unmarked"))
    assert categories(from_bare(tree))["Easter"] == "N"
    assert categories(from_bare(tree, dependencies=graph))["Easter"] == VP_ADJUNCT


def test_a_stranded_preposition_becomes_an_argument():
    sentence = from_bare(
        "(NP (NP (NNS huts)) (SBAR (S (NP (PRP we)) (VP (VBD slept) (PP (IN in))))))"
    )
    assert sentence.derivation.leaves()[2:] == [r"(S[dcl]\NP)/PP", "PP/NP"]


@pytest.mark.parametrize(("auxiliary", "form"), [("have.01", "pt"), ("be.03", "pss")])
def test_without_words_the_roleset_tells_a_perfect_from_a_passive(auxiliary, form):
    tree = "(S (NP (PRP x)) (VP (VBZ x) (VP (VBN x))))"
    sentence = from_bare(tree, proposition(1, auxiliary), words=("", "", ""))
    assert sentence.derivation.leaves()[2] == rf"S[{form}]\NP"


def test_a_sentence_needs_a_tree():
    with pytest.raises(ConversionError, match="no tree"):
        convert(Sentence(("Hello",)))


def test_an_endless_list_is_refused():
    with pytest.raises(ConversionError, match="too long a list"):
        from_penn(f"(NP {'(NP (NN a)) (, ,) ' * 700}(NP (NN a)))")


PHRASES = "S SQ SINV SBAR SBARQ VP VP NP NP PP ADJP ADVP WHNP WHPP PRN FRAG UCP QP NML EDITED"
TAGS = "DT NN NNP CD $ POS JJ JJR RB IN TO VB VBD VBG VBN MD PRP WP WRB CC CC , , : . -LRB- HYPH"


def random_tree(rng, depth):
    if not depth or (depth < 4 and rng.random() < 0.5):
        return Node(rng.choice(TAGS.split()), word=rng.choice(["", "that", "at", "x"]))
    children = tuple(random_tree(rng, depth - 1) for _ in range(rng.randint(1, 4)))
    return Node(rng.choice(PHRASES.split()), children)


def test_any_tree_converts_with_all_its_words_or_is_refused():
    rng, converted = random.Random(7), 0
    for _ in range(600):
        sentence = sentence_of(random_tree(rng, 4))
        try:
            derivation = convert(sentence).derivation
        except ConversionError:
            continue
        converted += 1
        assert len(derivation.leaves()) == len(sentence.words)
        assert not unexplained_steps(derivation)
    assert converted > 580


def test_categories_agree_with_the_real_ccgbank(data):
    folder = data / "samples/ccgbank"
    trees = read_raw_trees((folder / "wsj-10.mrg").read_text().splitlines(), "trees")
    real = read_auto((folder / "wsj-10.auto").read_text().splitlines(), "derivations")
    ours = [c for _, raw in trees for c in convert(sentence_of(raw), raw).derivation.leaves()]
    theirs = [c for sentence in real for c in sentence.derivation.leaves()]
    pairs = zip((c for c in ours if c not in ("LQU", "RQU")), theirs, strict=True)
    assert sum(one == other for one, other in pairs) >= 0.92 * len(theirs)
