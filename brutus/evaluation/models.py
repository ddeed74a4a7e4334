"""A model's scores, taken on the records that users get."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from brutus.core.documents import Document
from brutus.core.errors import InputError
from brutus.core.parses import Parses
from brutus.core.propositions import KINDS, Argument, Kind, Proposition
from brutus.core.sentences import Sentence
from brutus.evaluation.calibration import Calibration
from brutus.evaluation.roles import RoleScores, join_pieces
from brutus.evaluation.trials import Trial
from brutus.features.batch import Batch
from brutus.labeling.heads import derivation_heads
from brutus.model.model import Model
from brutus.pipeline.options import Options
from brutus.pipeline.stream import label_entries

Record = dict[str, Any]


@dataclass
class ModelScores:
    """All are of verbs, but for `nonverbal`."""

    spans: RoleScores = field(default_factory=RoleScores)
    headwords: RoleScores = field(default_factory=RoleScores)
    calibration: Calibration = field(default_factory=Calibration)
    nonverbal: dict[Kind, RoleScores] = field(default_factory=dict)
    parses: list[tuple[Sentence, Sentence]] = field(default_factory=list)  # gold, predicted


def score_model(model: Model, trials: Sequence[Trial], given_predicates: bool) -> ModelScores:
    """A sentence with no parse counts, with all its arguments missed."""
    scores = ModelScores()
    if model.labels_nonverbal:
        marked = {one.kind for trial in trials for one in trial.gold.nonverbal}
        scores.nonverbal = {kind: RoleScores() for kind in KINDS if kind in marked}
    labelled = _label(model, [trial for trial in trials if trial.shown], given_predicates)
    for trial in trials:
        gold = trial.gold.propositions or ()
        scores.calibration.gold += sum(len(join_pieces(p.arguments)) for p in gold)
        records, parse = next(labelled) if trial.shown else ([], None)
        found = [_proposition(one, trial, given_predicates, scores.calibration) for one in records]
        for kind, own in scores.nonverbal.items():
            own.add(
                *([p for p in side if p.kind == kind] for side in (trial.gold.nonverbal, found))
            )
        predicted = [proposition for proposition in found if proposition.kind == "verb"]
        scores.spans.add(gold, predicted)
        if not parse:
            scores.headwords.add(gold, ())
            continue
        batch = Batch(Parses.of([parse]), ["ccg"])
        scores.headwords.add(*(_on_headwords(side, trial, batch) for side in (gold, predicted)))
        scores.parses.append((trial.gold, parse))
    return scores


def _label(
    model: Model, trials: Sequence[Trial], given_predicates: bool
) -> Iterator[tuple[list[Record], Sentence]]:
    documents = (_document(model, *numbered, given_predicates) for numbered in enumerate(trials))
    for labelled in label_entries(documents, model, Options(keep_parses=True)):
        for reject in labelled.rejects:
            raise InputError(f"sentence {trials[reject.index].gold.id}", None, reject.cause)
        yield from zip(
            labelled.records["propositions"].to_pylist(), labelled.sentences, strict=True
        )


def _document(model: Model, index: int, trial: Trial, given_predicates: bool) -> Document:
    assert trial.shown is not None
    gold = trial.gold.all_propositions if model.labels_nonverbal else trial.gold.propositions
    tokens = {trial.alignment.owners[proposition.verb] for proposition in gold or ()} - {-1}
    return Document(
        source="gold",
        index=index,
        id=trial.gold.id,
        text=" ".join(trial.shown.words),
        sentence=trial.shown,
        predicates=tuple(sorted(tokens)) if given_predicates else None,
    )


def _proposition(
    record: Record, trial: Trial, given_predicates: bool, calibration: Calibration
) -> Proposition:
    """A record's proposition on the gold tokens. A verb's confidences go to `calibration`.

    A given predicate is scored as the kind that it is, and a found one as what it was taken for.
    """
    gold = [
        p
        for p in (*(trial.gold.propositions or ()), *trial.gold.nonverbal)
        if trial.alignment.owners[p.verb] == record["token"]
        and (given_predicates or p.kind == record["kind"])
    ]
    verb = gold[0].verb if gold else trial.alignment.homes[record["token"]]
    kind = gold[0].kind if gold else record["kind"]
    arguments, confidences = [], {}
    for found in record["arguments"]:
        span = trial.to_gold((found["token_start"], found["token_end"])) or (verb, verb)
        arguments.append(Argument(found["role"], *span))
        confidences[span] = found["confidence"]
    wanted = join_pieces(gold[0].arguments if gold else ())
    for whole in join_pieces(arguments if kind == "verb" else ()):
        calibration.confidences.append(min(confidences[span] for span in whole.spans))
        calibration.verdicts.append(whole in wanted)
    return Proposition(verb, record["roleset"], tuple(arguments), kind)


def _on_headwords(
    propositions: Sequence[Proposition], trial: Trial, batch: Batch
) -> list[Proposition]:
    """Each argument cut down to its head in the derivation that the model was given."""
    arguments = [argument for proposition in propositions for argument in proposition.arguments]
    spans = [trial.to_shown((a.start, a.end)) or (0, 1) for a in arguments]
    found = derivation_heads(batch, *np.array(spans, np.int32).reshape(-1, 2).T)
    heads = dict(zip(arguments, found.tolist(), strict=True))
    return [
        replace(p, arguments=tuple(Argument(a.role, heads[a], heads[a] + 1) for a in p.arguments))
        for p in propositions
    ]
