"""The bundled `ccg` model on derivations of our own."""

from dataclasses import replace

import numpy as np
import pytest
from msgspec.structs import replace as replace_fields

from brutus.cli.main import main
from brutus.core.errors import ModelError
from brutus.core.sentences import Sentence
from brutus.formats.parses.auto import write_auto
from brutus.labeling.explanation import explain
from brutus.labeling.heads import span_heads
from brutus.labeling.labeler import label_sentences


def roles_of(model, sentence, verb):
    [propositions] = label_sentences(model, [sentence]).propositions()
    [proposition] = (p for p in propositions if sentence.words[p.verb] == verb)
    return {a.role: " ".join(sentence.words[a.start : a.end]) for a in proposition.arguments}


def heads_of(labels, sentence, role):
    at = labels.role.index(role)
    heads = labels.heads[labels.first_head[at] : labels.first_head[at + 1]]
    return labels.preposition[at], [sentence.words[head] for head in heads]


@pytest.mark.parametrize(
    ("name", "verb", "roles"),
    [
        (
            "modified",
            "fixed",
            {"ARG0": "Robin", "ARG1": "cars from Italy", "ARGM-TMP": "on Monday"},
        ),
        ("relative", "fixed", {"ARG1": "the car", "R-ARG1": "that", "ARG0": "Robin"}),
        ("denied", "attacking", {"ARG0": "Pirates", "ARG1": "the ship"}),
        ("small clause", "want", {"ARG0": "We", "ARG1": "them to leave"}),
        ("quotation", "said", {"ARG1": "The bridge ,", "ARG0": "officials", "C-ARG1": ", is safe"}),
        ("appositive", "grew", {"ARG1": "Oslo , the capital ,", "ARGM-TMP": "this year"}),
        ("at least", "sank", {"ARG1": "At least ten barges"}),
    ],
)
def test_roles(model, parsed, name, verb, roles):
    assert roles_of(model, parsed[name], verb) == roles


def test_a_negated_passive_with_a_modal(model, parsed):
    sentence = parsed["passive"]
    assert roles_of(model, sentence, "rejected") == {
        "ARG1": "The plan",
        "ARGM-MOD": "wo",
        "ARGM-NEG": "n't",
        "ARG0": "by Britain and France",
    }
    labels = label_sentences(model, [sentence])
    assert (labels.roleset, labels.voice, labels.modal) == (["reject.01"], ["passive"], ["will"])
    assert labels.negated.tolist() == [True]
    assert heads_of(labels, sentence, "ARG0") == ("by", ["Britain", "France"])


@pytest.mark.parametrize(("name", "negated"), [("no longer", True), ("not only", False)])
def test_negation(model, parsed, name, negated):
    assert label_sentences(model, [parsed[name]]).negated.tolist() == [negated]


@pytest.mark.parametrize(
    ("name", "role", "heads"),
    [
        ("appositive", "ARG1", ["Oslo"]),
        ("appositive", "ARGM-TMP", ["year"]),
        ("small clause", "ARG1", ["leave"]),
    ],
)
def test_heads_are_content_words(model, parsed, name, role, heads):
    assert heads_of(label_sentences(model, [parsed[name]]), parsed[name], role) == (None, heads)


def test_the_derivation_s_own_head_is_the_preposition(parsed):
    assert span_heads([parsed["fixed"], parsed["modified"]], [[(2, 4)], [(5, 7)]]) == [[3], [5]]


def test_a_denied_attack_names_its_parent(model, parsed):
    labels = label_sentences(model, [parsed["verbless"], parsed["denied"]])
    assert (labels.token.tolist(), labels.parent.tolist()) == ([1, 2], [-1, 1])


def test_a_relative_pronoun_names_its_antecedent(model, parsed):
    assert label_sentences(model, [parsed["relative"]]).antecedent.tolist() == [-1, 0, -1]


def test_have_is_a_verb_only_when_it_is_no_auxiliary(model, parsed):
    labels = label_sentences(model, [parsed["perfect"]])
    assert (labels.token.tolist(), labels.roleset) == ([2], ["have.03"])
    assert labels.lemmas == ["crew", "have", "have", "trouble"]


def test_a_participle_in_a_name_is_no_verb(model, parsed):
    assert label_sentences(model, [parsed["name"]]).roleset == []


def test_given_predicates_are_kept_exactly(model, parsed):
    sentences = [parsed["perfect"], parsed["fixed"], parsed["passive"], parsed["fixed"]]
    labels = label_sentences(model, sentences, [[3, 1], [], [10], None])
    assert labels.token.tolist() == [3, 1, 10, 1]
    assert labels.first_verb.tolist() == [0, 2, 2, 3, 4]


def test_an_unseen_verb_gets_its_first_roleset(model, parsed):
    sentence = replace(parsed["fixed"], words=("Robin", "zorbled", "the", "car"))
    assert label_sentences(model, [sentence]).roleset == ["zorble.01"]
    assert roles_of(model, sentence, "zorbled") == {"ARG0": "Robin", "ARG1": "the car"}


def test_an_untagged_derivation_is_labelled_alike(model, parsed):
    sentences = [parsed[name] for name in ("modified", "relative", "passive", "denied")]
    untagged = [replace(sentence, tags=None) for sentence in sentences]
    expected = label_sentences(model, sentences).propositions()
    assert label_sentences(model, untagged).propositions() == expected


def test_labels_do_not_depend_on_the_batch(model, parsed):
    sentences = [Sentence(()), *parsed.values(), Sentence(())]
    together = label_sentences(model, sentences)
    alone = [label_sentences(model, [sentence]) for sentence in sentences]
    assert together.propositions() == [labels.propositions()[0] for labels in alone]
    for field in ("confidence", "heads", "parent"):
        parts = [getattr(labels, field) for labels in alone]
        assert getattr(together, field).tolist() == np.concatenate(parts).tolist()


def test_an_empty_batch(model):
    assert label_sentences(model, []).propositions() == []


def test_a_missing_view_is_named(model, parsed):
    needy = replace(model, description=replace_fields(model.description, views=("ccg", "cfg")))
    with pytest.raises(ModelError, match="lacks: cfg"):
        label_sentences(needy, [parsed["fixed"]])


def test_an_explanation_is_of_the_labels_given_and_favours_them(model, parsed):
    for sentence in parsed.values():
        labels = label_sentences(model, [sentence])
        arguments = [argument for verb in explain(model, sentence) for argument in verb.arguments]
        assert [argument.role for argument in arguments] == labels.role
        for argument in arguments:
            assert not argument.grounds or all(r.value for r in argument.grounds.labelled)
    [verb] = explain(model, parsed["fixed"])
    grounds = verb.arguments[1].grounds
    assert (verb.mapping, grounds.headword) == ("[ARG0,ARG1]", 3)
    assert sum(reason.weight for reason in grounds.identified) > 0
    assert sum(reason.weight for reason in grounds.labelled) > 0


def test_the_explain_command(parsed, tmp_path, capsys):
    sentence = replace(parsed["fixed"], words=("Ro\x1bbin", "fixed", "the", "car"), id="1")
    (tmp_path / "one.auto").write_text(write_auto(sentence))
    assert main(["explain", "--input", str(tmp_path / "one.auto"), "--top", "99"]) == 0
    output = capsys.readouterr().out
    assert "  ├ (S[dcl]\\NP)/NP  fixed\n" in output
    assert "mapping [ARG0,ARG1]" in output
    assert "11. PARG = (s\\np)/np.2.→" in output
    assert "16. argument mapping = ARG1" in output
    assert "\x1b" not in output


def test_the_explain_command_refuses_an_empty_sentence(capsys):
    assert main(["explain", " "]) == 2
    assert "empty" in capsys.readouterr().err
