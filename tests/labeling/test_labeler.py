"""The bundled `ccg` model on derivations of our own."""

import re
from dataclasses import replace

import numpy as np
import pytest
from msgspec.structs import replace as replace_fields

from brutus.cli.main import main
from brutus.core.errors import ModelError
from brutus.core.parses import Parses
from brutus.core.sentences import Sentence
from brutus.features.batch import Batch
from brutus.formats.parses.auto import write_auto
from brutus.labeling.explanation import explain
from brutus.labeling.heads import derivation_heads
from brutus.labeling.labeler import label
from tests.labels import records_of


def verbs_of(model, sentence):
    return records_of(model, [sentence])[0]["propositions"]


def roles_of(model, sentence, word):
    [verb] = (p for p in verbs_of(model, sentence) if sentence.words[p["token"]] == word)
    return {argument["role"]: argument["text"] for argument in verb["arguments"]}


def heads_of(model, sentence, role):
    found = next(a for a in verbs_of(model, sentence)[0]["arguments"] if a["role"] == role)
    return found["preposition"], [sentence.words[head] for head in found["heads"]]


def fields_of(model, sentence, *names):
    return [tuple(verb[name] for name in names) for verb in verbs_of(model, sentence)]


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
    fields = fields_of(model, sentence, "roleset", "voice", "modal", "negated")
    assert fields == [("reject.01", "passive", "will", True)]
    assert heads_of(model, sentence, "ARG0") == ("by", ["Britain", "France"])


@pytest.mark.parametrize(("name", "negated"), [("no longer", True), ("not only", False)])
def test_negation(model, parsed, name, negated):
    assert fields_of(model, parsed[name], "negated") == [(negated,)]


@pytest.mark.parametrize(
    ("name", "role", "heads"),
    [
        ("appositive", "ARG1", ["Oslo"]),
        ("appositive", "ARGM-TMP", ["year"]),
        ("small clause", "ARG1", ["leave"]),
    ],
)
def test_heads_are_content_words(model, parsed, name, role, heads):
    assert heads_of(model, parsed[name], role) == (None, heads)


def test_the_derivation_s_own_head_is_the_preposition(parsed):
    batch = Batch(Parses.of([parsed["fixed"], parsed["modified"]]))
    assert derivation_heads(batch, np.array([2, 9]), np.array([4, 11])).tolist() == [3, 9]


def test_a_denied_attack_names_its_parent(model, parsed):
    assert fields_of(model, parsed["denied"], "token", "parent") == [(1, None), (2, 1)]


def test_a_relative_pronoun_names_its_antecedent(model, parsed):
    [verb] = verbs_of(model, parsed["relative"])
    assert [argument["antecedent"] for argument in verb["arguments"]] == [None, 0, None]


def test_have_is_a_verb_only_when_it_is_no_auxiliary(model, parsed):
    assert fields_of(model, parsed["perfect"], "token", "roleset") == [(2, "have.03")]
    [record] = records_of(model, [parsed["perfect"]])
    assert [token["lemma"] for token in record["tokens"]] == ["crew", "have", "have", "trouble"]


def test_a_participle_in_a_name_is_no_verb(model, parsed):
    assert verbs_of(model, parsed["name"]) == []


def test_given_predicates_are_kept_exactly(model, parsed):
    sentences = [parsed["perfect"], parsed["fixed"], parsed["passive"], parsed["fixed"]]
    records = records_of(model, sentences, [[3, 1], [], [10], None])
    assert [[verb["token"] for verb in r["propositions"]] for r in records] == [
        [1, 3],
        [],
        [10],
        [1],
    ]


def test_an_unseen_verb_gets_its_first_roleset(model, parsed):
    sentence = replace(parsed["fixed"], words=("Robin", "zorbled", "the", "car"))
    assert fields_of(model, sentence, "roleset") == [("zorble.01",)]
    assert roles_of(model, sentence, "zorbled") == {"ARG0": "Robin", "ARG1": "the car"}


@pytest.mark.parametrize("name", ["modified", "relative", "passive", "denied"])
def test_an_untagged_derivation_is_labelled_alike(model, parsed, name):
    def spans(sentence):
        arguments = (a for verb in verbs_of(model, sentence) for a in verb["arguments"])
        return [(argument["role"], argument["text"]) for argument in arguments]

    assert spans(replace(parsed[name], tags=None)) == spans(parsed[name]) != []


def test_labels_do_not_depend_on_the_batch(model, parsed):
    sentences = [Sentence(()), *parsed.values(), Sentence(())]
    assert records_of(model, sentences) == [records_of(model, [one])[0] for one in sentences]


def test_a_missing_view_is_named(model, parsed):
    needy = replace(model, description=replace_fields(model.description, views=("ccg", "cfg")))
    with pytest.raises(ModelError, match="needs the cfg view"):
        records_of(needy, [parsed["fixed"]])


def test_an_explanation_favours_the_label_given(model, parsed):
    decision = label(model, Parses.of([parsed["fixed"]]), np.full(4, -1, np.int32))
    ranked, grounds, _ = explain(model, decision, 1)
    assert (ranked, grounds.headword) == (None, 3)
    assert sum(reason.weight for reason in grounds.identified) > 0
    assert sum(reason.weight for reason in grounds.labelled) > 0


def test_the_explain_command_names_the_step_that_decided(capsys):
    assert main(["explain", "The bridge, officials said, is safe.", "--top", "99"]) == 0
    said = capsys.readouterr().out.partition("said: say.01")[2].partition("is: be.01")[0]
    first, speaker, _ = re.split(r"\n  (?:C-)?ARG\d: ", said)[1:]
    assert "Decided by the rule for a quotation" in first
    assert "role = ARG0" in speaker.partition("Decided by the span ranker")[2]
    assert "Why ARG0 and not" in speaker


def test_the_explain_command(parsed, tmp_path, capsys):
    sentence = replace(parsed["fixed"], words=("Ro\x1bbin", "fixed", "the", "car"), id="1")
    (tmp_path / "one.auto").write_text(write_auto(sentence))
    assert main(["explain", "--input", str(tmp_path / "one.auto"), "--top", "99"]) == 0
    output = capsys.readouterr().out
    assert "  ├ (S[dcl]\\NP)/NP  fixed\n" in output
    assert "mapping [ARG0,ARG1]" in output
    assert "Decided by projection" in output
    assert "11. PARG = (s\\np)/np.2.→" in output
    assert "16. argument mapping = ARG1" in output
    assert "\x1b" not in output


def test_the_explain_command_refuses_an_empty_sentence(capsys):
    assert main(["explain", " "]) == 2
    assert "empty" in capsys.readouterr().err
