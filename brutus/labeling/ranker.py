"""The span ranker: one more maxent model, which weighs each plausible span and role.

Projection offers one span for each headword, and is wrong whenever the derivation is. The ranker
also takes the role tagger's spans. It weighs what the identifier and labeler say of a span's
headword, what the tags say of its edges, and whether the three views hold it together.
Nouns and adjectives have only the tagger's spans, and so a ranker with weights of its own.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Floats, Ints, kernel, offsets_by_owner
from brutus.core.propositions import VERB
from brutus.core.strings import Strings
from brutus.features import attributes
from brutus.features.batch import Batch
from brutus.features.candidates import Candidates
from brutus.features.edges import trim
from brutus.features.symbols import marks, numbers, symbol, yes_or_no
from brutus.labeling.analysis import Analysis
from brutus.labeling.decoding import Arguments, allowed_roles
from brutus.labeling.punctuation import without_closing_comma
from brutus.labeling.role_tags import PLAUSIBLE, Spans
from brutus.labeling.rows import Rows
from brutus.labeling.scoring import role_probabilities, score, sigmoid
from brutus.model.model import NONVERBAL_RANKER, Model

TEMPLATES = (
    "role",
    "kind projected",
    "kind roots",
    "role position",
    "kind first_kind previous_kind",
    "kind last_kind next_kind",
    "last_kind next_kind commas",
    "kind familiarity",
)
# An argument raises the expected F1 when its probability is nearly half of that F1.
_WORTHWHILE = 0.3
_TINY = 1e-4
_SUPPORT = ("opens", "holds", "closes")
_EDGE, _MODIFIER, *_ = marks("edge", "ARGM", "A", "C", "R", "word")


class Offers(NamedTuple):
    """Each plausible pair of a span and a role."""

    spans: Spans
    role: Strings
    candidate: Ints  # the span's headword, or -1 if it holds no candidate
    rows: Rows
    of_verb: Flags

    def by_step(self) -> Iterator[tuple[str, np.ndarray]]:
        """Each ranker that has any offers, with their rows."""
        for step, own in ("ranker", self.of_verb), (NONVERBAL_RANKER, ~self.of_verb):
            if own.any():
                yield step, np.flatnonzero(own)


def rank(model: Model, offers: Offers) -> tuple[Arguments, np.ndarray]:
    """The worthwhile offers and what each gains, for `decode`."""
    log_odds = np.empty(len(offers.role))
    for step, rows in offers.by_step():
        log_odds[rows] = score(model.steps[step], offers.rows.take(rows))[:, 0]
    predicate, start, end = offers.spans
    options = Arguments(predicate, offers.role, start, end, sigmoid(log_odds), np.arange(len(end)))
    options = options.take(options.confidence > _WORTHWHILE)
    return options, options.confidence - _WORTHWHILE


def offer_spans(model: Model, analysis: Analysis) -> Offers:
    batch, predicates, _, candidates, headwords, tags = analysis
    assert tags
    rolesets, is_verb = predicates.roleset, predicates.kind == VERB
    # Some roles, such as ARGM-ADJ, are known to the tagger alone, and belong to no verb.
    roles, known = list(dict.fromkeys([*model.roles, *tags.roles])), len(model.roles)
    allowed = allowed_roles(model.lexicon, rolesets, roles)
    allowed[is_verb, known:] = False
    spans = _spans(batch, tags.plausible(), candidates, headwords.identified >= PLAUSIBLE)
    first_candidate = offsets_by_owner(candidates.verb, len(rolesets))
    candidate, swallowed = _headwords(spans, candidates, first_candidate, headwords.identified)
    allowed, headed = allowed[spans.predicate], candidate >= 0
    # Only words that head an offered span are given roles. With no such word, all are as likely.
    heads, head = np.unique(candidate[headed], return_inverse=True)
    labelled = allowed / allowed.sum(axis=1, keepdims=True, dtype=np.float32)
    labelled[headed, :known] = role_probabilities(model, headwords, heads)[head]
    fills, column = tags.fills(spans), tags.columns(roles)
    tagged = fills[:, column] * (allowed & (column > 0))
    tagged /= tagged.sum(axis=1, keepdims=True) + _TINY
    span, number = np.nonzero((tagged >= PLAUSIBLE) | ((labelled >= PLAUSIBLE) & headed[:, None]))

    offered = Spans(*(values[span] for values in spans))
    of_span, constituent, projected = _describe(analysis, spans, candidate)
    of_any = tags.support(spans)[:, span]
    of_role = tags.support(offered, column[number])
    probabilities = {
        **dict(zip(_SUPPORT, of_any, strict=True)),
        "fills": fills[span, 0],
        **{f"role_{name}": values for name, values in zip(_SUPPORT, of_role, strict=True)},
        "tagged": tagged[span, number],
        "labelled": labelled[span, number],
        "identified": np.append(headwords.identified, np.float32(0))[candidate[span]],
        "constituent": constituent[span],
    }
    role = Strings(number.astype(np.int32), roles)
    counts = rolesets.map(lambda roleset: model.lexicon.sense(roleset).count, np.float32)
    of_row = {name: values[span] for name, values in of_span.items()} | {
        "role": role.map(symbol, np.uint64),
        "kind": role.map(lambda name: symbol("ARGM" if name[:4] == "ARGM" else name[0]), np.uint64),
        "familiarity": numbers(np.log1p(counts).astype(np.int32))[offered.predicate],
    }
    measures = _measures(probabilities, projected[span], of_row["kind"] == _MODIFIER)
    rows = Rows(offered.predicate, {}, of_row, measures | {"swallowed": swallowed[span]})
    return Offers(offered, role, candidate[span], rows, is_verb[offered.predicate])


def _spans(batch: Batch, tagged: Spans, candidates: Candidates, likely: Flags) -> Spans:
    projected = (values[likely] for values in (candidates.verb, candidates.start, candidates.end))
    predicate, start, end = map(np.concatenate, zip(tagged, projected, strict=True))
    end = without_closing_comma(batch, start, end)
    keys = (predicate.astype(np.int64) << 40) + (start.astype(np.int64) << 8) + (end - start)
    _, distinct = np.unique(keys, return_index=True)
    return Spans(predicate[distinct], start[distinct], end[distinct])


def _measures(
    probabilities: dict[str, Floats], projected: Floats, is_modifier: Flags
) -> dict[str, Floats]:
    """Each probability as itself and as its logarithm, with interaction terms."""
    of = probabilities
    edges = of["opens"] * of["holds"] * of["closes"]
    projection = of["identified"] * projected
    probabilities = probabilities | {
        "tags_agree": edges * of["tagged"],
        "projection_agrees": projection * of["labelled"],
        "roles_agree": np.sqrt(of["tagged"] * of["labelled"]),
    }
    measures = {"projection": projection, "edges": edges}
    for name, values in probabilities.items():
        measures[name], measures[f"log_{name}"] = values, np.log(values + _TINY) / 4
    for name in ("tags_agree", "projection_agrees", "identified"):
        measures[f"log_not_{name}"] = np.log(np.maximum(1 - probabilities[name], 0) + _TINY) / 4
    for name in ("log_tagged", "log_labelled", "log_identified", "log_constituent"):
        measures[f"modifier_{name}"] = measures[name] * is_modifier
    return measures


def _describe(
    analysis: Analysis, spans: Spans, candidate: Ints
) -> tuple[dict[str, np.ndarray], Floats, Floats]:
    """Each span's columns, its chance of being a constituent, and whether projection gives it."""
    predicate, start, end = spans
    batch, headed, candidates = analysis.batch, candidate >= 0, analysis.candidates
    its_start, its_end = (np.append(edge, np.int32(0))[candidate] for edge in candidates[2:])
    exact = (
        headed & (its_start == start) & (without_closing_comma(batch, its_start, its_end) == end)
    )
    trimmed = np.equal(trim(batch, its_start, its_end), trim(batch, start, end))
    projected = headed & trimmed.all(axis=0)

    assert batch.scores
    kind, offset = np.append(batch.kind, _EDGE), batch.sentence_start[start]
    next_kind, last = kind[np.where(end < batch.sentence_end[start], end, -1)], end - 1 - offset
    with_comma = batch.scores.spans[start, last + (next_kind == attributes.COMMA_MARK)]
    log_odds = np.maximum(batch.scores.spans[start, last], with_comma)

    head = batch.dependencies.head if batch.dependencies else batch.governor
    roots, commas = _count(start, end, head, batch.is_punctuation)
    columns = {
        "projected": numbers(projected.astype(np.int32) + exact),
        "roots": numbers(np.minimum(roots, 3)),
        "commas": numbers(np.minimum(commas, 3)),
        "position": yes_or_no(start < analysis.predicates.word[predicate]),
        "first_kind": kind[start],
        "last_kind": kind[end - 1],
        "previous_kind": kind[np.where(start > offset, start - 1, -1)],
        "next_kind": next_kind,
    }
    single = end - start == 1  # a lone word is always whole, though often no bracket
    constituent = np.where(single, np.float32(1), sigmoid(log_odds))
    return columns, constituent, projected.astype(np.float32)


@kernel
def _headwords(
    spans: Spans, candidates: Candidates, first_candidate: Ints, argument: Floats
) -> tuple[Ints, Floats]:
    """For each span, the likeliest candidate in it (or -1), and the others' summed probability."""
    best = np.full(len(spans.predicate), -1, np.int32)
    swallowed = np.zeros(len(spans.predicate), np.float32)
    for span in range(len(best)):
        own, most = spans.predicate[span], 0.0
        for candidate in range(first_candidate[own], first_candidate[own + 1]):
            if spans.start[span] <= candidates.word[candidate] < spans.end[span]:
                swallowed[span] += argument[candidate]
                # Of two likely headwords, the one with the longer phrase heads the span.
                size = candidates.end[candidate] - candidates.start[candidate]
                if argument[candidate] * size > most:
                    best[span], most = candidate, argument[candidate] * size
        if best[span] >= 0:
            swallowed[span] -= argument[best[span]]
    return best, swallowed


@kernel
def _count(start: Ints, end: Ints, head: Ints, is_punctuation: Flags) -> tuple[Ints, Ints]:
    """In each span, the words whose head is outside it, and the punctuation marks."""
    roots, marks = np.zeros_like(start), np.zeros_like(start)
    for span in range(len(start)):
        for word in range(start[span], end[span]):
            if is_punctuation[word]:
                marks[span] += 1
            elif not start[span] <= head[word] < end[span]:
                roots[span] += 1
    return roots, marks
