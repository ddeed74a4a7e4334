from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brutus.ccg.replay import replay
from brutus.core.documents import NoParse
from brutus.core.errors import InputError
from brutus.core.forests import plant
from brutus.core.propositions import Argument, Proposition
from brutus.core.sentences import Sentence
from brutus.formats.parses.auto import read_auto, write_auto
from tests.parses import read_candc_xml


def leaf(category, tag, word):
    return f"(<L {category} {tag} {tag} {word} {category}>)"


def node(category, *children):
    return f"(<T {category} 0 {len(children)}> {' '.join(children)} )"


def read(text, reader=read_auto):
    return list(reader(text.splitlines(keepends=True), "in"))


def storm(noun, the, phrase, conj, conjunct, adverb, stop):
    """The wind and rain eased today."""
    wind = node(phrase, leaf(the, "DT", "The"), leaf(noun, "NN", "wind"))
    rain = node(conjunct, leaf(conj, "CC", "and"), node("NP", leaf(noun, "NN", "rain")))
    eased = node(r"S[dcl]\NP", leaf(r"S[dcl]\NP", "VBD", "eased"), leaf(adverb, "NN", "today"))
    return node("S[dcl]", node("S[dcl]", node(phrase, wind, rain), eased), leaf(stop, ".", "."))


CCGBANK = storm("N", "NP[nb]/N", "NP", "conj", "NP[conj]", r"(S\NP)\(S\NP)", ".")
[STORM] = read(CCGBANK)
DIALECTS = {
    "C&C": storm("N", "NP[nb]/N", "NP[nb]", "conj", "NP[nb][conj]", r"(S[X]\NP)\(S[X]\NP)", "."),
    "EasyCCG": storm("N", "NP/N", "NP", "conj", r"NP\NP", r"(S\NP)\(S\NP)", "."),
    "GMB": storm(
        "N[nom]", "NP/N[nom]", "NP", "CONJ", r"NP\NP", r"(S[dcl]\NP)\(S[dcl]\NP)", r"S[dcl]\S[dcl]"
    ),
}


def test_ccgbank_is_read_as_it_stands():
    assert STORM.words == ("The", "wind", "and", "rain", "eased", "today", ".")
    assert STORM.tags == ("DT", "NN", "CC", "NN", "VBD", "NN", ".")
    assert " ".join(STORM.derivation.labels) == (
        r"NP[nb]/N N NP conj N NP NP[conj] NP S[dcl]\NP (S\NP)\(S\NP) S[dcl]\NP S[dcl] . S[dcl]"
    )


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_becomes_ccgbanks(dialect):
    assert read(DIALECTS[dialect]) == [STORM]


@pytest.mark.parametrize(
    ("written", "tag", "expected"),
    [
        (r"(S[dcl]\S[dcl])\NP", "VBD", r"(S[dcl]\S[dcl])\NP"),
        (r"(S[b]\NP)/(S[b]\NP)", "VB", r"(S[b]\NP)/(S[b]\NP)"),
        (r"(S[b]\NP)/(S[b]\NP)", "RB", r"(S\NP)/(S\NP)"),
        (r"((S[ng]\NP)\(S[ng]\NP))/NP", "VBG", r"((S\NP)\(S\NP))/NP"),
        ("(S[dcl]/S[dcl])/S[dcl]", "IN", "(S/S)/S[dcl]"),
        ("(S[_G12]/S[_G12])/(S[_G12]/S[_G12])", "RB", "(S/S)/(S/S)"),
        ("N[num]/N[num]", "CD", "N/N"),
        ("N[num]/N[num]", "$", "N/N[num]"),
        ("N[nam]/N[nam]", "LQU", "LQU"),
        ("CONJ[app]", ",", ","),
        (r"(NP\NP)/NP", "LRB", r"(NP\NP)/NP"),
    ],
)
def test_the_gmbs_lexical_categories(written, tag, expected):
    [sentence] = read(f"ID=1 PARSER=GMB\n{leaf(written, tag, 'x')}")
    assert sentence.derivation.labels == (expected,)


def test_easyccgs_extended_form_gives_lemmas_and_tags():
    [sentence] = read(
        r"(<T S[dcl] ba 1 2> (<L NP They they PRP O I-NP NP>) "
        r"(<L S[dcl]\NP left leave VBD O I-VP S[dcl]\NP>) )"
    )
    assert (sentence.words, sentence.lemmas) == (("They", "left"), ("they", "leave"))
    assert sentence.tags == ("PRP", "VBD")


def test_untagged_words_brackets_and_ccgbanks_stray_slash():
    [sentence] = read(node("N", leaf(r"((S[b]\NP)/NP)/", "XX", "-LAB-"), leaf("N", "XX", ">")))
    assert (sentence.words, sentence.tags) == (("<", ">"), None)
    assert sentence.derivation.labels[0] == r"(S[b]\NP)/NP"


def kinds(text, reader=read_auto):
    return [type(item) for item in read(text, reader)]


def candc(number):
    return f"ID={number} PARSER=GOLD NUMPARSE=1\n{CCGBANK}\n"


def test_marks_of_a_failed_parse_are_counted():
    assert kinds(f"{candc(1)}\n{candc(3)}\n") == [Sentence, NoParse, Sentence, NoParse]
    assert kinds(f"ID=1\n{leaf('NP', 'NN', 'fail')}") == [NoParse]
    assert kinds(f"ID=1, log probability=-inf\n{leaf('NP', 'XX', 'FAILED')}") == [NoParse]


def test_comments_spacing_and_line_ends_change_nothing():
    untidy = f"\ufeff# made by a parser\n\n{candc(1)}\n{candc(2)}\n".replace("\n", " \r\n")
    assert read(untidy) == [replace(STORM, id="1"), replace(STORM, id="2")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (CCGBANK[:-1], "ends inside S[dcl]"),
        (CCGBANK + " )", "found ')'"),
        (CCGBANK + CCGBANK, "2 derivations"),
        (CCGBANK.replace("NP 0 1", "NP 0 2"), "NP declares 2 children and has 1"),
        (CCGBANK.replace("L conj", "L (conj"), "'(conj' is not a category"),
        (CCGBANK.replace("conj>", "conj {ARG0}>"), "not a list of roles"),
        ("The wind eased.", "found 'The'"),
        ("ID=7", "no derivation follows"),
    ],
)
def test_a_malformed_derivation_names_its_line_and_the_rest_is_read(line, cause):
    _, error, after = read(f"{candc(1)}{line}\n{candc(2)}")
    assert (error.source, error.line) == ("in", 3)
    assert cause in error.cause
    assert after.words == STORM.words


@given(
    st.integers(0, len(CCGBANK)), st.integers(0, 30), st.text("()<>LT/\\[]{} 012N_:", max_size=5)
)
def test_any_damage_gives_an_error_or_a_sentence_that_replays(at, length, inserted):
    for item in read(CCGBANK[:at] + inserted + CCGBANK[at + length :]):
        if not isinstance(item, InputError):
            found = replay(*plant([item.derivation]), item.indexed_categories)
            assert len(found.first_dependency) == len(item.words) + 1


def test_the_writer_gives_head_flags_roles_and_the_mapping():
    roles = (Argument("ARG1", 0, 4), Argument("ARGM-TMP", 5, 6))
    written = write_auto(replace(STORM, id="a.1", propositions=(Proposition(4, "ease.01", roles),)))
    assert written.startswith("ID=a.1 PARSER=GOLD NUMPARSE=1\n(<T S[dcl] 0 2> (<T S[dcl] 1 2>")
    assert "(<T NP 0 2 {ease.01:ARG1}> (<T NP 1 2>" in written
    assert r"eased S[dcl]\NP {ease.01:rel} [ARG1]>)" in written


@given(
    st.integers(0, 3),
    st.integers(1, 4),
    st.sampled_from(["ARG1", "ARGM-LOC", "R-ARG0", "C-ARG1"]),
    st.text("ab()<>{}[]é", min_size=1),
)
def test_what_is_written_is_read_back_even_if_a_role_is_no_constituent(start, size, role, word):
    proposition = Proposition(4, "ease.01", (Argument(role, start, min(start + size, 4)),))
    sentence = replace(STORM, id="a", words=(word, *STORM.words[1:]), propositions=(proposition,))
    assert read(write_auto(sentence)) == [sentence]


def test_a_role_goes_to_the_nearest_verb_of_its_roleset():
    [sentence] = read(node("S[dcl]", CCGBANK, node("S[dcl][conj]", leaf(";", ";", ";"), CCGBANK)))
    propositions = tuple(
        Proposition(at + 4, "ease.01", (Argument("ARG1", at, at + 4),)) for at in (0, 8)
    )
    [again] = read(write_auto(replace(sentence, propositions=propositions)))
    assert again.propositions == propositions


XML = r"""<?xml version="1.0" encoding="UTF-8"?>
<candc>
<ccg><rule type="ba" cat="S[dcl]">
<lf word="R&amp;D" lemma="r&amp;d" pos="NN" cat="NP[nb]"/>
<lf word="grew" lemma="grow" pos="VBD" cat="S[dcl]\NP"/>
</rule></ccg>
<ccg></ccg>
<ccg><lf cat="N"/></ccg>
</candc>
"""


def test_candc_xml():
    sentence, failed, error = read(XML, read_candc_xml)
    assert (sentence.words, sentence.lemmas) == (("R&D", "grew"), ("r&d", "grow"))
    assert sentence.derivation.labels == ("NP", r"S[dcl]\NP", "S[dcl]")
    assert failed == NoParse("in", 1, 7)
    assert str(error) == "in, line 8: malformed derivation: a node lacks its 'word' attribute"


def test_broken_or_foreign_xml_is_an_error_after_what_could_be_read():
    assert kinds(XML[: XML.index("<ccg></ccg>") + 3], read_candc_xml) == [Sentence, InputError]
    assert "<news>" in read("<news><p/></news>", read_candc_xml)[0].cause


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("ccgbank/wsj-10.auto", 10),
        ("ccgbank/wsj_0001.converted.auto", 2),
        ("candc/wsj-10.auto", 10),
        ("candc/sentences.xml", 2),
        ("depccg/example.auto", 3),
    ],
)
def test_every_step_of_the_real_samples_is_explained(data, name, count):
    reader = read_candc_xml if name.endswith("xml") else read_auto
    sentences = read((data / "samples" / name).read_text(), reader)
    assert replay(*plant([s.derivation for s in sentences])).unexplained.tolist() == [0] * count


def test_the_converted_ccgbank_is_written_back_as_it_was(data):
    text = (data / "samples/ccgbank/wsj_0001.converted.auto").read_text()
    assert "".join(map(write_auto, read(text))).split() == text.split()


def test_the_gmb_replays_with_ccgbanks_atoms(data):
    sentences = read((data / "news/gmb-candc.auto").read_text())
    forest, labels = plant([sentence.derivation for sentence in sentences])
    assert len(sentences) == 4236
    assert replay(forest, labels).unexplained.sum() <= 5
    assert not [c for c in labels if any(mark in c for mark in ("nom", "nam", "_G", "CO", "SEMI"))]
