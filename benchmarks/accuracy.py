"""The errors that a model with a parser makes, with given predicates.

python benchmarks/accuracy.py GOLD [--model M]
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from brutus.core.arrays import offsets_by_owner
from brutus.core.propositions import Argument, Proposition
from brutus.core.sentences import Sentence
from brutus.evaluation.roles import score_roles
from brutus.formats.treebank.converted import read_treebank
from brutus.labeling.labeler import Decision, label
from brutus.model.folder import load_model
from brutus.pipeline.parsing import parser_of
from brutus.training.maxent.parsed_records import ParsedRun, parse_held_out

LENGTHS = ((1, 15), (16, 25), (26, 35), (36, 120))

Output = list[list[Proposition]]


def propositions(decision: Decision) -> Output:
    analysis, _, (verb, role, start, end, *_) = decision
    batch, verbs = analysis.batch, analysis.predicates.word
    offset = batch.sentence_start[start]
    arguments = list(
        map(
            Argument,
            role.tolist(),
            (start - offset).tolist(),
            (end - offset).tolist(),
            strict=True,
        )
    )
    own = (tuple(arguments[a:b]) for a, b in pairwise(offsets_by_owner(verb, len(verbs))))
    tokens = (verbs - batch.sentence_start[verbs]).tolist()
    found = list(map(Proposition, tokens, analysis.predicates.roleset.tolist(), own, strict=True))
    return [found[a:b] for a, b in pairwise(np.searchsorted(verbs, batch.first_word))]


def f1(runs: Sequence[ParsedRun], output: Output, least: int = 1, most: int = 120) -> str:
    pairs = zip((sentence for run in runs for sentence in run.gold), output, strict=True)
    scored = (
        (gold.propositions, found) for gold, found in pairs if least <= len(gold.words) <= most
    )
    return f"{score_roles(scored).overall.f1:.2f}"


def error_kind(words: Sequence[str], gold: Argument, found: Sequence[Argument]) -> str:
    def worded(argument: Argument) -> list[int]:
        return [at for at in range(argument.start, argument.end) if words[at][:1].isalnum()]

    near = [one for one in found if one.start < gold.end and gold.start < one.end]
    same_words = [one.role for one in near if worded(one) == worded(gold)]
    if gold in near or not near:
        return "right" if near else "missed"
    if same_words:
        return "punctuation alone" if gold.role in same_words else "wrong role"
    return "wrong span" if any(one.role == gold.role for one in near) else "wrong span and role"


def errors(gold: Sequence[Sentence], output: Output) -> Iterator[tuple[str, str]]:
    kinds = Counter(
        error_kind(sentence.words, argument, own.arguments)
        for sentence, found in zip(gold, output, strict=True)
        for wanted, own in zip(sentence.propositions, found, strict=True)
        for argument in wanted.arguments
    )
    for kind, count in kinds.most_common():
        yield f"Gold arguments: {kind}", f"{count / kinds.total():.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("--model", default="news")
    arguments = parser.parse_args()
    model = load_model(arguments.model)
    runs = parse_held_out(parser_of(model), read_treebank(arguments.gold), 300)
    output = [own for run in runs for own in propositions(label(model, run.parses, run.given))]
    glued = np.concatenate([run.parses.fragments for run in runs])
    for name, figure in (
        ("F1", f1(runs, output)),
        *((f"Sentences of {a} to {b} words", f1(runs, output, a, b)) for a, b in LENGTHS),
        *errors([sentence for run in runs for sentence in run.gold], output),
        ("Sentences with a full derivation", f"{1 - glued.mean():.2%}"),
    ):
        print(f"| {name} | {figure} |")


if __name__ == "__main__":
    main()
