import pytest

from brutus.parser.lemma_rules import apply_rule, lemma_rule


@pytest.mark.parametrize(
    ("word", "lemma", "other_word", "other_lemma"),
    [
        ("Cities", "city", "treaties", "treaty"),
        ("stopped", "stop", "Dropped", "drop"),
        ("Germans", "German", "Greeks", "Greek"),
        ("n't", "not", "N’T", "not"),
    ],
)
def test_a_rule_carries_over_to_words_with_the_same_ending(word, lemma, other_word, other_lemma):
    rule = lemma_rule(word, lemma)
    assert apply_rule(rule, word) == lemma
    assert apply_rule(rule, other_word) == other_lemma


def test_a_rule_does_not_fit_another_ending_or_leave_nothing():
    assert apply_rule(lemma_rule("went", "go"), "ran") is None
    assert apply_rule(lemma_rule("roads", "road"), "s") is None


def test_the_separator_can_be_a_word():
    assert apply_rule(lemma_rule("|", "|"), "|") == "|"
