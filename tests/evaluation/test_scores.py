from dataclasses import replace

import pytest

from brutus.core.propositions import Argument, Proposition
from brutus.core.sentences import DependencyTree, Sentence
from brutus.core.trees import Tree
from brutus.evaluation.calibration import Calibration
from brutus.evaluation.counts import Counts
from brutus.evaluation.parses import score_parses
from brutus.evaluation.roles import score_props, score_roles
from brutus.evaluation.trials import from_parses
from brutus.formats.propbank.props import read_props, short_role
from tests.parses import read_penn


def verb(*arguments, position=2, roleset="say.01"):
    return Proposition(position, roleset, tuple(Argument(*argument) for argument in arguments))


GOLD = verb(("ARG1", 0, 1), ("ARG0", 1, 2), ("C-ARG1", 3, 5))


@pytest.mark.parametrize(
    ("predicted", "counts"),
    [
        ([GOLD], Counts(2, 0, 0)),
        ([verb(("ARG1", 0, 1), ("ARG0", 1, 2))], Counts(1, 1, 1)),
        ([verb(("C-ARG1", 0, 1), ("R-ARG0", 1, 2), ("C-ARG1", 3, 5))], Counts(1, 1, 1)),
        ([], Counts(0, 0, 2)),
        ([GOLD, verb(("ARG1", 0, 1), position=4)], Counts(2, 1, 0)),
    ],
)
def test_pieces_count_as_one_argument_and_a_wrong_verb_costs_all(predicted, counts):
    assert score_roles([([GOLD], predicted)]).overall == counts


def test_a_wrong_roleset_costs_no_argument():
    scores = score_roles([([GOLD], [replace(GOLD, roleset="say.02")]), ([GOLD], [GOLD])])
    assert (scores.overall.f1, scores.roleset_accuracy) == (100, 50)


def test_props_files_need_the_lemma_and_pay_nothing_for_spurious_verbs():
    predicted = [replace(GOLD, roleset="see.01"), verb(("ARG1", 0, 1), position=4)]
    assert score_props([([GOLD], predicted)]).overall == Counts(0, 0, 2)


def test_every_row_of_the_official_scorers_output(data):
    folder = data / "samples/scorer"
    files = [(folder / f"{name}.props").read_text().splitlines() for name in ("gold", "predicted")]
    scores = score_props(zip(*(read_props(lines, "props") for lines in files), strict=True))
    rows = {short_role(role): counts for role, counts in scores.by_role.items()}
    ours = {
        name: f"{c.correct} {c.excess} {c.missed} {c.precision:.2f} {c.recall:.2f} {c.f1:.2f}"
        for name, c in (rows | {"Overall": scores.overall, "V": scores.predicates}).items()
    }
    official = [line.split() for line in (folder / "expected.txt").read_text().splitlines()]
    assert ours == {row[0]: " ".join(row[1:]) for row in official if len(row) == 7}
    assert ours["Overall"].endswith("77.96 71.53 74.61")


def test_calibration():
    calibration = Calibration([1.0, 0.9, 0.6, 0.6], [True, True, True, False], gold=5)
    assert calibration.expected_error == pytest.approx((0.1 + 0.2) / 4)
    assert calibration.at(0.9) == Counts(2, 0, 3)
    assert Calibration().expected_error == 0


def test_parser_scores_ignore_where_punctuation_attaches():
    gold, predicted = read_penn(
        [
            "(TOP (S (NP (NN Rain)) (VP (VBD let) (PRT (RP up))) (. .)))",
            "(TOP (S (NP (NN Rain)) (VP (VBD let) (ADVP (RB up)) (. .))))",
        ],
        "t",
    )
    gold = replace(gold, dependencies=DependencyTree((1, -1, 1, 1), ("a:x", "b", "c", "d")))
    predicted = replace(predicted, dependencies=DependencyTree((1, -1, 1, 2), tuple("abzd")))
    assert score_parses([(gold, predicted)]) == {"tags": 75, "brackets": 100, "UAS": 75, "LAS": 50}


def test_spans_cross_to_a_parse_with_other_tokens():
    gold = Sentence(('"', "Low", "-", "lying", "farms", "sank"))
    parse = Sentence(("Low-lying", "farms", "sank"), derivation=Tree(("S",), (0,)))
    trial, unparsed = from_parses([gold, Sentence(("Rain",))], [parse], "p")
    assert (trial.to_gold((0, 2)), trial.to_shown((0, 2))) == ((1, 5), (0, 1))
    assert unparsed.shown is None
