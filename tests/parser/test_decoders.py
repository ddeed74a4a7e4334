import itertools
import json
from functools import cache

import numpy as np
import pytest

from brutus.ccg.categories import GLUE
from brutus.ccg.replay import replay
from brutus.ccg.rules import steps_of, unexplained_steps
from brutus.core.errors import ModelError
from brutus.core.forests import plant
from brutus.core.trees import Tree
from brutus.parser.decoders import ccg
from brutus.parser.decoders.ccg import best_derivations
from brutus.parser.decoders.cfg import best_brackets
from brutus.parser.decoders.chart import Beam
from brutus.parser.decoders.dependency import best_heads
from brutus.parser.decoders.grammar import build_grammar, read_grammar
from brutus.parser.decoders.guidance import crossed_brackets, span_gains


def one_sentence(scores):
    return np.array([0, len(scores)], np.int32)


def heads_of(scores):
    return best_heads(scores, one_sentence(scores))


def phrases_of(logits):
    starts, ends, arities = best_brackets(logits, one_sentence(logits))
    return starts[arities > 0], ends[arities > 0]


def derive(grammar, scores, logits, heads, beams=ccg.BEAMS):
    bounds = one_sentence(logits)
    brackets = best_brackets(logits, bounds)
    found, glued = best_derivations(grammar, scores, logits, heads, brackets, bounds, beams)
    return found.split()[0], not glued[0]


def noise(seed, *shape):
    return np.random.default_rng(seed).normal(0, 2, shape).astype(np.float32)


def cross(one, other):
    (a, b), (c, d) = sorted([one, other])
    return a < c < b < d


def all_spans(n):
    return list(itertools.combinations(range(n + 1), 2))


@pytest.mark.parametrize("seed", range(30))
def test_brackets_are_the_best_set_that_does_not_cross(seed):
    n = seed % 5 + 1
    logits = noise(seed, n, n)
    likely = [(a, b) for a, b in all_spans(n) if logits[a, b - 1] > 0 and b - a < n]
    sets = (
        chosen
        for size in range(len(likely) + 1)
        for chosen in itertools.combinations(likely, size)
        if not any(cross(*pair) for pair in itertools.combinations(chosen, 2))
    )
    best = max(sets, key=lambda chosen: sum(logits[a, b - 1] for a, b in chosen))
    in_post_order = sorted([*best, (0, n)], key=lambda span: (span[1], -span[0]))
    assert list(zip(*phrases_of(logits), strict=True)) == in_post_order


def is_tree(heads):
    above = list(range(len(heads)))
    for _ in heads:
        above = [heads[word] if word >= 0 else -1 for word in above]
    return heads.count(-1) == 1 and set(above) == {-1}


@cache
def projective_trees(n):
    return [
        heads
        for heads in itertools.product(range(-1, n), repeat=n)
        if is_tree(heads)
        and not any(
            cross(sorted(a), sorted(b)) for a, b in itertools.combinations(enumerate(heads), 2)
        )
    ]


@pytest.mark.parametrize("seed", range(60))
def test_heads_are_the_likeliest_if_a_tree_and_else_the_best_projective_tree(seed):
    n = seed % 5 + 1
    scores = noise(seed, n, n + 1)
    best = tuple(scores.argmax(axis=1) - 1)
    if not is_tree(best):
        best = max(projective_trees(n), key=lambda h: scores[range(n), np.add(h, 1)].sum())
    assert tuple(heads_of(scores)) == best


@pytest.mark.parametrize("value", [np.nan, -np.inf, 0])
def test_heads_are_a_tree_whatever_the_scores(value):
    assert is_tree(tuple(heads_of(np.full((9, 10), value, np.float32))))


@pytest.mark.parametrize("seed", range(10))
def test_guidance_counts_crossed_brackets_and_words_linked_outside(seed):
    n = 8
    logits, heads = noise(seed, n, n), heads_of(noise(seed + 1, n, n + 1))
    punctuation = noise(seed + 2, n) > 2
    starts, ends = phrases_of(logits)
    crossed = crossed_brackets(logits, starts, ends, 0)
    gains = span_gains(logits, heads, punctuation, 0.0, 1.0)
    arcs = [(word, head) for word, head in enumerate(heads) if not punctuation[word]]
    for a, b in all_spans(n):
        over = [
            logits[c, d - 1] for c, d in zip(starts, ends, strict=True) if cross((a, b), (c, d))
        ]
        assert crossed[a, b - 1] == max(over, default=0)
        inner = [[w for w in arc if a <= w < b] for arc in arcs]
        linked = {ends[0] for ends in inner if len(ends) == 1 and not punctuation[ends[0]]}
        assert gains[a, b - 1] == -(len(linked) > 1)


def tree(nested):
    if isinstance(nested, str):
        return Tree((nested,), (0,))
    children = [tree(child) for child in nested[1:]]
    labels = [label for child in children for label in child.labels]
    arities = [arity for child in children for arity in child.arities]
    return Tree((*labels, nested[0]), (*arities, len(children)))


VP, VERB, OF, WITH = r"S[dcl]\NP", r"(S[dcl]\NP)/NP", r"(NP\NP)/NP", r"((S\NP)\(S\NP))/NP"
SUPERTAGS = ["N", VERB, OF, WITH, VP, "."]
NOUN = ("NP", "N")
OF_NOUN = (r"NP\NP", OF, NOUN)
TREEBANK = [
    tree(("S[dcl]", NOUN, (VP, VERB, ("NP", NOUN, OF_NOUN)))),
    tree(("S[dcl]", NOUN, (VP, (VP, VERB, NOUN), (r"(S\NP)\(S\NP)", WITH, NOUN)))),
    tree(("S[dcl]", ("S[dcl]", NOUN, VP), ".")),
    tree(("NP", NOUN, OF_NOUN)),
    tree(("NP", VERB, OF)),
]


@pytest.fixture(scope="module")
def grammar():
    return read_grammar(build_grammar(SUPERTAGS, TREEBANK).to_json())


def sure_of(supertags):
    return np.array([[0 if t == s else -50 for t in SUPERTAGS] for s in supertags], np.float32)


def chain(n):
    return np.arange(n, dtype=np.int32) - 1


def test_the_grammar_holds_only_steps_that_a_rule_explains(grammar):
    names = grammar.counts.categories
    steps = [
        Tree((names[left], names[right], names[parent]), (0, 0, 2))
        for left, right, parent, _ in grammar.counts.rules
        if right >= 0
    ]
    assert len(steps) > 20
    assert not [step for step in steps if unexplained_steps(step)]


@pytest.mark.parametrize("seed", range(25))
def test_with_no_pruning_the_derivation_is_the_best_of_all(grammar, seed):
    n = seed % 4 + 1
    scores, logits = noise(seed, n, len(SUPERTAGS)), noise(seed + 1, n, n)
    heads = heads_of(noise(seed + 2, n, n + 1))
    names, tables = grammar.counts.categories, grammar.tables
    punctuation = tables.is_punctuation[scores.argmax(axis=1)]
    gains = span_gains(logits, heads, punctuation, ccg.BRACKET_WEIGHT, ccg.DEPENDENCY_WEIGHT)
    rules = {}
    for (left, right, parent, _), cost in zip(grammar.counts.rules, tables.cost[1:], strict=True):
        rules.setdefault((names[left], *[names[right]] * (right >= 0)), {})[names[parent]] = cost

    @cache
    def every(a, b):
        found = [(tag, scores[a, k]) for k, tag in enumerate(SUPERTAGS) if b - a == 1]
        for m in range(a + 1, b):
            for (left, one), (right, other) in itertools.product(every(a, m), every(m, b)):
                for parent, cost in rules.get((left, right), {}).items():
                    found.append((parent, one + other - cost + gains[a, b - 1]))
        return found + [(p, s - c) for x, s in found for p, c in rules.get((x,), {}).items()]

    best = max(score - tables.root_cost[names.index(root)] for root, score in every(0, n))
    found, full = derive(grammar, scores, logits, heads, (Beam(1e3, 100, 1e3, 10**6),) * 4)
    score = sum(scores[word, SUPERTAGS.index(tag)] for word, tag in enumerate(found.leaves()))
    score -= sum(rules[step[1:]][step[0]] for step in steps_of(found))
    score += sum(gains[a, b - 1] for a, b in set(found.spans()))
    assert full
    assert score - tables.root_cost[names.index(found.labels[-1])] == pytest.approx(best, abs=1e-3)


STACKED = ["N", OF, "N", OF, "N"]  # "talks on aid in Cairo"
LOW, HIGH = (2, 5), (0, 3)


@pytest.mark.parametrize("span", [LOW, HIGH])
def test_a_bracket_settles_an_attachment(grammar, span):
    logits = np.full((5, 5), -9, np.float32)
    logits[span[0], span[1] - 1] = 3
    assert span in derive(grammar, sure_of(STACKED), logits, chain(5))[0].spans()


@pytest.mark.parametrize(("head", "span"), [(2, LOW), (0, HIGH)])
def test_the_dependency_tree_settles_an_attachment(grammar, head, span):
    logits, heads = np.full((5, 5), -9, np.float32), np.array([-1, 2, 0, 4, head], np.int32)
    assert span in derive(grammar, sure_of(STACKED), logits, heads)[0].spans()


def test_a_wider_beam_finds_an_unlikely_supertag(grammar):
    scores = sure_of(["N", VERB])
    scores[1, SUPERTAGS.index(VP)] = -ccg.BEAMS[0].margin - 1
    found, full = derive(grammar, scores, np.zeros((2, 2), np.float32), chain(2))
    assert (found, full) == (tree(("S[dcl]", NOUN, VP)), True)


def test_with_no_full_derivation_the_fragments_are_glued_and_still_replay(grammar):
    scores = sure_of(["N", VP, "N", VP, WITH])
    found, full = derive(grammar, scores, np.zeros((5, 5), np.float32), chain(5))
    clause = ("S[dcl]", NOUN, VP)
    assert (found, full) == (tree((GLUE, clause, clause, WITH)), False)
    replayed = replay(*plant([found]))
    assert list(zip(replayed.functor, replayed.argument, strict=True)) == [(1, 0), (3, 2)]
    assert replayed.unexplained.tolist() == [1]


@pytest.mark.parametrize("value", [np.nan, -np.inf, np.inf, 0])
@pytest.mark.parametrize("n", [1, 120])
def test_any_scores_give_a_tree_over_every_word(grammar, value, n):
    scores, logits = (
        np.full((n, len(SUPERTAGS)), value, np.float32),
        np.full((n, n), value, np.float32),
    )
    found, _ = derive(grammar, scores, logits, chain(n))
    assert found.spans()[-1] == (0, n)


def test_a_newer_or_damaged_grammar_is_refused(grammar):
    stored = json.loads(grammar.to_json())
    with pytest.raises(ModelError, match="version 99"):
        read_grammar(b'{"version": 99}')
    for damaged in (grammar.to_json()[:-9], json.dumps(stored | {"rules": [[0, 0, 999, 1]]})):
        with pytest.raises(ModelError, match="damaged"):
            read_grammar(damaged)
