import gzip

import pytest

from brutus.core.errors import InputError
from brutus.formats.parses.penn import read_raw_trees, sentence_of
from brutus.formats.propbank.frames import read_frames
from brutus.formats.propbank.pointers import read_propbank, resolve
from brutus.formats.treebank.joining import Joined, Skipped, read_sources

RELATIVE = """( (NP (NP (DT the) (NN dam)) (SBAR (WHNP-1 (WDT that))
  (S (NP-SBJ (NNS crews)) (VP (VBD mended) (NP (-NONE- *T*-1)) (PP (IN with) (NP (NN clay))))))))"""
QUOTATION = """( (S-1 (NP-SBJ (NNS Rivers))
  (PRN (, ,) (S (NP-SBJ (PRP she)) (VP (VBD said) (S (-NONE- *T*-1)))) (, ,))
  (VP (VBD rose)) (. .)))"""


def spelt(words, proposition):
    return [(a.role, " ".join(words[a.start : a.end])) for a in proposition.arguments]


def resolved(tree, line):
    [(_, raw)] = read_raw_trees(tree.splitlines(), "t.mrg")
    [proposition] = resolve(read_propbank([line], "t.prop"), raw)
    return spelt(sentence_of(raw).words, proposition)


@pytest.mark.parametrize(
    "line",
    [
        "t.mrg 0 4 gold mend.01 vp--a 0:1*2:1*5:1-ARG1 3:1-ARG0 4:0-rel 6:1-ARG2-with",
        "t.mrg 0 4 gold mend mend.01 ----- 5:1-ARG1 0:1*2:1-LINK-SLC 3:1-ARG0 4:0-rel 6:0,7:1-ARG2",
    ],
)
def test_a_chain_gives_an_argument_and_its_relative_pronoun(line):
    assert resolved(RELATIVE, line) == [
        ("ARG1", "the dam"),
        ("R-ARG1", "that"),
        ("ARG0", "crews"),
        ("ARG2", "with clay"),
    ]


def test_a_quotation_round_its_verb_is_continued():
    line = "t.mrg 0 3 gold say say.01 ----- 0:2-ARG1-DSP 2:1-ARG0 3:0-rel"
    assert resolved(QUOTATION, line) == [("ARG1", "Rivers"), ("ARG0", "she"), ("C-ARG1", "rose .")]


def test_bad_pointers_are_named():
    with pytest.raises(InputError, match=r"t\.prop, line 1: the tree has no node 30:1"):
        resolved(RELATIVE, "t.mrg 0 4 gold mend.01 vp--a 30:1-ARG1 4:0-rel")
    errors = list(read_propbank(["t.mrg 0", "", "t.mrg 0 4 gold mend.01 vp--a 3-ARG1"], "p"))
    assert [error.line for error in errors] == [1, 3]


def test_skeletons_get_their_words_and_split_from_dependencies(tmp_path):
    rows = "ewt/news/00/{0}.xml {1} 0 [WORD] VB (TOP(VP*)) go go.02 (V*)\n\n"
    text = rows.format("a", 0) + rows.format("a", 1) + rows.format("b", 0)
    (tmp_path / "all.gold_skel.gz").write_bytes(gzip.compress(text.encode()))
    word = "{}\tGo\tgo\tVERB\tVB\t_\t0\troot\t_\t_\n"
    ud = tmp_path / "ud.conllu"
    ud.write_text(
        "# sent_id = news-a-1\n{0}\n# sent_id = news-a-2\n{0}{1}".format(*map(word.format, "12"))
    )
    joined, error, skipped = read_sources(str(tmp_path), dependencies=str(ud))
    assert (joined.sentence.words, joined.sentence.views) == (("Go",), {"cfg", "dependencies"})
    assert f"line 3: the sentence has 1 tokens here, but 2 in {ud}, line 4" in str(error)
    assert isinstance(skipped, Skipped)


def test_markup_is_removed_after_the_roles_are_joined(tmp_path):
    trees = "( (CODE <TURN>))\n( (S (VP (VB Go) (CODE <b>) (ADVP (RB home)))))"
    (tmp_path / "talk.mrg").write_text(trees)
    (tmp_path / "talk.prop").write_text("x/talk.mrg 1 0 gold go go.02 ----- 0:0-rel 2:1-ARG4")
    skipped, joined = read_sources(str(tmp_path), str(tmp_path))
    [proposition] = joined.sentence.propositions
    assert skipped == Skipped("only markup")
    assert joined.sentence.id == "talk.2"
    assert spelt(joined.sentence.words, proposition) == [("ARG4", "home")]
    assert {type(proposition.verb), type(proposition.arguments[0].start)} == {int}


def test_pointers_agree_with_the_published_skeletons(data):
    trees = str(data / "masc-trees/HistoryGreek.mrg")
    labels = data / "propbank-release/data/oanc/masc/written/00/HistoryGreek"
    pointed, published = (
        {
            (item.sentence.id, proposition)
            for item in read_sources(trees, f"{labels}.{suffix}")
            if isinstance(item, Joined)
            for proposition in item.sentence.propositions
        }
        for suffix in ("prop", "gold_skel")
    )
    assert len(pointed & published) > 0.96 * len(published) > 300


def examples(text, arguments, name=""):
    elements = "".join(
        f'<arg n="{role}" f="">{words}</arg>'
        if role.isdigit()
        else f'<arg n="m" f="{role}">{words}</arg>'
        for role, words in arguments.items()
    )
    verb = "drained" if "drained" in text else "drain"
    [roleset] = read_frames(
        f"""<frameset><roleset id="drain.01" name="empty">
        <alias pos="v">drain</alias><alias pos="n">drain</alias>
        <role n="0" f="PAG" descr="drainer"/>
        <example name="{name}"><text>{text}</text><rel>{verb}</rel>
        {elements}</example></roleset></frameset>""".encode(),
        "drain.xml",
    )
    assert roleset[:5] == ("drain.01", "empty", ("drain",), {"ARG0": "drainer"}, {"ARG0": "pag"})
    return roleset.examples


def example(*parts):
    return [spelt(sentence.words, *sentence.all_propositions) for sentence in examples(*parts)]


def test_an_examples_traces_lead_to_their_antecedents():
    text = "[The low-lying fen]-1 wasn't meant *-1 to be drained [*-1]by pumps."
    assert example(text, {"1": "[*-1]", "0": "by pumps."}) == [
        [("ARG1", "The low - lying fen"), ("ARG0", "by pumps")]
    ]


def test_an_examples_link_gives_a_reference_and_its_modal_is_added():
    text = "We met a firm that-1 *T*-1 can't drain $5 (or more)."
    arguments = {"0": "*T*-1", "slc": "that -&gt; a firm", "1": "$5 (or more)"}
    assert example(text, arguments, "drain-v") == [
        [
            ("ARG0", "a firm"),
            ("R-ARG0", "that"),
            ("ARGM-MOD", "ca"),
            ("ARGM-NEG", "n't"),
            ("ARG1", "$ 5 ( or more )"),
        ]
    ]


def test_an_examples_relative_pronoun_is_added():
    assert example("Pumps, which drained it", {"0": "Pumps", "1": "it"}) == [
        [("ARG0", "Pumps"), ("R-ARG0", "which"), ("ARG1", "it")]
    ]


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("a drain on funds", "", "noun"),
        ("Wars drain on funds", "", "verb"),
        ("One more drain on funds", "drain-n", "noun"),
    ],
)
def test_an_example_is_of_a_noun_by_its_name_or_its_context(text, name, kind):
    [sentence] = examples(text, {"1": "on funds"}, name)
    assert [proposition.kind for proposition in sentence.all_propositions] == [kind]
    assert bool(sentence.propositions) == (kind == "verb")


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("They drained the fen.", {"1": "the bog"}),
        ("The old fen-1 was drained *-1", {"1": "*-1"}),
        ("a pump which drained it", {"0": "which"}),
        ("They drained fens and drained bogs.", {"0": "They"}),
    ],
)
def test_an_example_that_takes_a_guess_is_left_out(text, arguments):
    assert example(text, arguments) == []
