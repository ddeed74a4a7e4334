import pytest

import brutus
from brutus.cli.main import main


@pytest.mark.parametrize(
    ("text", "agent"),
    [
        ("The mayor promised voters to repair the bridge.", "The mayor"),
        ("Officials have promised the unions not to repair the bridge.", "Officials"),
        ("The mayor promised to repair the bridge.", "The mayor"),
        ("The mayor told crews to repair the bridge.", "crews"),
        ("The mayor promised voters that crews would repair the bridge.", "crews"),
    ],
)
def test_the_maker_of_a_promise_is_to_keep_it(text, agent):
    [sentence] = brutus.load().label(text)
    [repair] = (each for each in sentence.propositions if each.lemma == "repair")
    assert repair.argument("ARG0").text == agent


def test_explain_names_the_rule(capsys):
    assert main(["explain", "The landlord promised tenants to fix the roof."]) == 0
    assert "Decided by the rule for a promise" in capsys.readouterr().out
