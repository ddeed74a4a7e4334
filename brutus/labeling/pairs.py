"""Each plausible pair of a span and a role, with all that the chooser may know of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Floats, Ints, kernel, offsets_of
from brutus.features import attributes
from brutus.features.batch import Batch
from brutus.features.candidates import Candidates
from brutus.features.edges import trim
from brutus.features.extraction import Features
from brutus.features.symbols import numbers, symbols, yes_or_no
from brutus.labeling.decoding import allowed_roles
from brutus.labeling.inputs import Rows
from brutus.labeling.scoring import RoleScores, sigmoid
from brutus.labeling.tagged_spans import RoleTags, Spans, Support, without_closing_comma
from brutus.model.model import Model
from brutus.parser.evidence import Evidence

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
_PLAUSIBLE = 0.04
_TINY = 1e-4


class Pairs(NamedTuple):
    """Each plausible pair of a span and a role."""

    spans: Spans
    role: Ints  # an index into the model's roles
    candidate: Ints  # the span's headword, or -1 if it holds no candidate
    rows: Rows


def plausible_pairs(
    model: Model,
    batch: Batch,
    evidence: Sequence[Evidence | None],
    features: Features,
    rolesets: Sequence[str],
    scores: RoleScores,
    tags: RoleTags,
) -> Pairs:
    spans = _offered(batch, tags.plausible(), features.candidates, scores.argument >= _PLAUSIBLE)
    support = tags.support(spans)
    candidate, swallowed = _headwords(
        spans,
        features.candidates,
        np.searchsorted(features.candidates.verb, np.arange(len(rolesets) + 1)).astype(np.int32),
        scores.argument,
    )
    # The last row stands for "no candidate": no argument, and no opinion on its role.
    identified = np.append(scores.argument, np.float32(0))[candidate]
    uniform = np.full((1, len(model.roles)), -np.log(len(model.roles)), np.float32)
    labelled = np.exp(np.concatenate([scores.role, uniform])[candidate])
    labelled *= (allowed := allowed_roles(model.lexicon, rolesets, model.roles)[spans.verb])
    labelled /= labelled.sum(axis=1, keepdims=True) + _TINY

    column = tags.columns(model.roles)
    tagged = support.fills[:, column] * (column > 0) * allowed
    tagged /= tagged.sum(axis=1, keepdims=True) + _TINY
    span, role = np.nonzero(np.maximum(tagged, labelled * (candidate >= 0)[:, None]) >= _PLAUSIBLE)

    of_span, span_measures = _describe(batch, evidence, features, spans, candidate)
    probabilities = {
        **{name: values[span, 0] for name, values in zip(Support._fields, support, strict=True)},
        **{
            f"role_{name}": values[span, column[role]] * (column[role] > 0)
            for name, values in zip(Support._fields[:3], support, strict=False)
        },
        "tagged": tagged[span, role],
        "labelled": labelled[span, role],
        "identified": identified[span],
        "constituent": span_measures["constituent"][span],
    }
    counts = np.array([model.lexicon.sense(roleset).count for roleset in rolesets])
    of_row = {name: values[span] for name, values in of_span.items()} | {
        "role": symbols(model.roles)[role],
        "kind": symbols(map(_kind, model.roles))[role],
        "familiarity": numbers(np.log1p(counts).astype(np.int32))[spans.verb[span]],
    }
    is_modifier = np.array([_kind(name) == "ARGM" for name in model.roles])[role]
    measures = _measures(probabilities, span_measures["projected"][span], is_modifier)
    measures["swallowed"] = swallowed[span]
    chosen = Spans(*(values[span] for values in spans))
    rows = Rows(chosen.verb, {}, of_row, measures)
    return Pairs(chosen, role.astype(np.int32), candidate[span], rows)


def _kind(role: str) -> str:
    return role[:4] if role.startswith("ARGM") else role[0]


def _offered(batch: Batch, tagged: Spans, candidates: Candidates, likely: Flags) -> Spans:
    projected = (values[likely] for values in (candidates.verb, candidates.start, candidates.end))
    verb, start, end = map(np.concatenate, zip(tagged, projected, strict=True))
    end = without_closing_comma(batch, start, end)
    keys = (verb.astype(np.int64) << 40) + (start.astype(np.int64) << 8) + (end - start)
    _, distinct = np.unique(keys, return_index=True)
    return Spans(verb[distinct], start[distinct], end[distinct])


def _measures(
    probabilities: dict[str, Floats], projected: Floats, is_modifier: Flags
) -> dict[str, Floats]:
    """Each probability as itself and as its logarithm, and the products that a line cannot form."""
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
    batch: Batch,
    evidence: Sequence[Evidence | None],
    features: Features,
    spans: Spans,
    candidate: Ints,
) -> tuple[dict[str, np.ndarray], dict[str, Floats]]:
    """Columns and measures of the spans themselves, whatever their role."""
    verb, start, end = spans
    first, last = trim(batch, start, end)
    candidates = features.candidates
    bare_end = without_closing_comma(batch, candidates.start, candidates.end)
    its_start, its_end = np.append(candidates.start, -1), np.append(bare_end, -1)
    exact = (its_start[candidate] == start) & (its_end[candidate] == end)
    trimmed = (np.append(edge, -1) for edge in trim(batch, candidates.start, candidates.end))
    projected = (next(trimmed)[candidate] == first) & (next(trimmed)[candidate] == last)

    lengths = np.diff(batch.first_word)
    sentence, offset = batch.sentence_of[start], batch.sentence_start[start]
    cell = offsets_of(lengths**2)[sentence] + (start - offset) * lengths[sentence]
    chart = np.concatenate([one.spans.ravel() for one in evidence if one])
    kind = np.append(batch.kind, symbols(["edge"]))
    next_kind = kind[np.where(end < batch.sentence_end[start], end, -1)]
    cell += end - 1 - offset
    log_odds = np.maximum(chart[cell], chart[cell + (next_kind == attributes.COMMA_MARK)])

    head = batch.dependencies.head if batch.dependencies else batch.governor
    roots, commas = _count(start, end, head, batch.is_punctuation)
    columns = {
        "projected": numbers(projected.astype(np.int32) + exact),
        "roots": numbers(np.minimum(roots, 3)),
        "commas": numbers(np.minimum(commas, 3)),
        "position": yes_or_no(start < features.verbs[verb]),
        "first_kind": kind[start],
        "last_kind": kind[end - 1],
        "previous_kind": kind[np.where(start > offset, start - 1, -1)],
        "next_kind": next_kind,
    }
    single = end - start == 1  # a lone word is always whole, though often no bracket
    return columns, {
        "constituent": np.where(single, np.float32(1), sigmoid(log_odds)),
        "projected": projected.astype(np.float32),
    }


@kernel
def _headwords(
    spans: Spans, candidates: Candidates, first_candidate: Ints, argument: Floats
) -> tuple[Ints, Floats]:
    """For each span, the likeliest candidate in it (or -1), and the others' summed probability."""
    best = np.full(len(spans.verb), -1, np.int32)
    swallowed = np.zeros(len(spans.verb), np.float32)
    for span in range(len(best)):
        verb, most = spans.verb[span], 0.0
        for candidate in range(first_candidate[verb], first_candidate[verb + 1]):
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
