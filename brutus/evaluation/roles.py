"""Role scores by the rules of the CoNLL-2005 shared task."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from brutus.core.propositions import Argument, Proposition
from brutus.core.trees import Span
from brutus.evaluation.counts import Counts, percent


class Whole(NamedTuple):
    """An argument with its continuations, which is right only if all of it is."""

    role: str
    spans: tuple[Span, ...]


@dataclass
class RoleScores:
    overall: Counts = field(default_factory=Counts)
    by_role: defaultdict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    predicates: Counts = field(default_factory=Counts)
    perfect: int = 0  # gold propositions with no argument wrong or missed
    right_rolesets: int = 0

    @property
    def roleset_accuracy(self) -> float:
        """Over the gold predicates that were found."""
        return percent(self.right_rolesets, self.predicates.correct)

    def add(self, gold: Sequence[Proposition], predicted: Sequence[Proposition]) -> None:
        """Score a sentence. A missed or spurious predicate costs all its arguments."""
        wanted, found = ({p.verb: p for p in side} for side in (gold, predicted))
        self.predicates.add(wanted.keys(), found.keys())
        for verb in wanted.keys() | found.keys():
            right, given = (
                join_pieces(s[verb].arguments) if verb in s else [] for s in (wanted, found)
            )
            self.overall.add(right, given)
            for role in {whole.role for whole in right + given}:
                self.by_role[role].add(*([w for w in s if w.role == role] for s in (right, given)))
            if verb in wanted and verb in found:
                self.perfect += right == given
                self.right_rolesets += wanted[verb].roleset == found[verb].roleset


def score_roles(pairs: Iterable[tuple[Sequence[Proposition], Sequence[Proposition]]]) -> RoleScores:
    """Scores over each sentence's gold and predicted propositions."""
    scores = RoleScores()
    for gold, predicted in pairs:
        scores.add(gold, predicted)
    return scores


def score_props(pairs: Iterable[tuple[Sequence[Proposition], Sequence[Proposition]]]) -> RoleScores:
    """As the official scorer does, ignore predicted verbs whose place or lemma is not gold."""
    return score_roles(
        (gold, [p for p in predicted if (p.verb, p.roleset) in {(g.verb, g.roleset) for g in gold}])
        for gold, predicted in pairs
    )


def join_pieces(arguments: Iterable[Argument]) -> list[Whole]:
    """`C-X` continues the latest `X`, or is an `X` if there is none. `R-X` is a role of its own."""
    wholes: list[Whole] = []
    latest: dict[str, int] = {}
    for argument in sorted(arguments, key=lambda argument: argument.start):
        role, span = argument.role.removeprefix("C-"), (argument.start, argument.end)
        if role != argument.role and role in latest:
            wholes[latest[role]] = Whole(role, (*wholes[latest[role]].spans, span))
        else:
            latest[role] = len(wholes)
            wholes.append(Whole(role, (span,)))
    return wholes
