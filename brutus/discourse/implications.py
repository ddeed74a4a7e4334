"""How each clause's factuality follows from that of the word that governs it."""

import tomllib
from enum import IntEnum
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from brutus.core.arrays import Flags, Ints
from brutus.core.propositions import is_light_verb
from brutus.discourse.clauses import VERBS, Clauses, first_of, holds, where
from brutus.text.wordlists import word_set

FACTUALITIES = ("asserted", "denied", "future", "uncertain")
ASSERTED, DENIED, FUTURE, UNCERTAIN = range(4)


class Implication(IntEnum):
    """The first seven are described in `data/implications.toml`."""

    PRESUPPOSED = 0
    SAME = 1
    ENTAILED = 2
    OPPOSITE = 3
    EXCLUDED = 4
    PLANNED = 5
    OPEN = 6
    ACCOMPANYING = 7  # as in "left after paying": it shares a future or a doubt, but no denial
    HEDGED = 8  # as by "may"
    ABSENT = 9  # as in "no arrests", whose verb is denied by the same word


# By implication, the result for a governor that is asserted, denied, future or uncertain.
RESULTS = np.array(
    [
        (ASSERTED, ASSERTED, ASSERTED, ASSERTED),
        (ASSERTED, DENIED, FUTURE, UNCERTAIN),
        (ASSERTED, UNCERTAIN, FUTURE, UNCERTAIN),
        (DENIED, ASSERTED, DENIED, UNCERTAIN),
        (DENIED, UNCERTAIN, DENIED, UNCERTAIN),
        (FUTURE, DENIED, FUTURE, UNCERTAIN),
        (UNCERTAIN, UNCERTAIN, UNCERTAIN, UNCERTAIN),
        (ASSERTED, ASSERTED, FUTURE, UNCERTAIN),
        (UNCERTAIN, DENIED, UNCERTAIN, UNCERTAIN),
        (DENIED, DENIED, DENIED, UNCERTAIN),
    ],
    np.int8,
)

_FORMS = ("clause", "infinitive", "purpose", "gerund", "noun")
CONDITIONS = frozenset({"if", "unless", "provided", "providing", "assuming", "lest"})
GOING = frozenset({"going", "gon"})  # "gonna" is the tokens "gon" and "na"
_TIMES = frozenset({"when", "once", "after", "before", "until", "till", "while", "as", "whenever"})
_BACKGROUND = frozenset({"after", "since", "despite", "besides", "upon"})
_RANKS = word_set(
    """first second third fourth fifth sixth seventh eighth ninth tenth last only latest recent
    earliest oldest youngest largest biggest strongest deadliest worst"""
)
_HAPPENINGS = word_set("occur happen begin start come")
_ATTEMPTS = word_set("try attempt effort bid seek campaign fight push plot struggle move lobby sue")
FAILING = word_set(
    """unsuccessful unsuccessfully failed vain vainly abortive aborted futile fruitless botched
    foiled thwarted"""
)
# Nouns for what someone said. To deny a report is not to deny that it was made.
_STATEMENTS = word_set(
    """report claim allegation accusation charge rumor rumour request appeal motion suggestion
    speculation statement offer proposal application criticism"""
)


class Links(NamedTuple):
    """For each token, what its factuality follows from."""

    governor: Ints
    implication: Ints
    cue: Ints

    def set(self, rows: Flags, implication: Implication | Ints, cue: Ints | None = None) -> None:
        np.copyto(self.implication, implication, where=rows)
        if cue is not None:
            np.copyto(self.cue, cue, where=rows)

    def mark(self, cue: Ints, implication: Implication) -> None:
        self.set(cue >= 0, implication, cue)


def links_of(clauses: Clauses) -> Links:
    """Each rule overrides those before it. What no rule covers is taken for granted."""
    head = clauses.head
    links = Links(head, np.full(len(head), Implication.PRESUPPOSED, np.int32), head.copy())
    entries = _entries(clauses)[head]
    _finite_clauses(clauses, links, entries[:, 0])
    _infinitives(clauses, links, entries[:, 1], entries[:, 2])
    _gerunds(clauses, links, entries[:, 3])
    _nouns(clauses, links, entries[:, 4])
    links.set(head < 0, Implication.PRESUPPOSED)
    links.mark(where(~clauses.is_noun, clauses.marker(CONDITIONS | {"whether"})), Implication.OPEN)
    # Conjuncts have one governor, unless their forms show that the parser has mismatched them.
    first = clauses.first_conjunct
    is_mistagged = clauses.tag.equals("VBP") & clauses.shares_subject & clauses.has_to[first]
    is_finite = clauses.is_finite & ~is_mistagged
    is_stray = (is_finite != is_finite[first]) & (is_finite | clauses.has_to)
    model = np.where(is_stray, clauses.token, first)
    return Links(*(column[model] for column in links))


def _finite_clauses(clauses: Clauses, links: Links, listed: Ints) -> None:
    relation, finite = clauses.relation, clauses.is_finite
    has_that = clauses.marker({"that"}) >= 0
    is_complement = relation.isin({"ccomp", "csubj", "csubj:pass"})
    is_complement |= relation.equals("acl") & finite
    is_complement |= relation.equals("advcl") & has_that & (listed >= 0)
    # The parser often takes "the rumor that he died" for a relative clause.
    has_own_subject = holds(~clauses.word.isin({"that", "which", "who"}), clauses.subject)
    is_content = relation.equals("acl:relcl") & clauses.before({"that"})[clauses.head]
    is_complement |= is_content & has_own_subject & (listed >= 0)
    links.set(is_complement, np.where(listed >= 0, listed, Implication.ENTAILED))
    # "Tell me when it ends" takes nothing for granted.
    is_asked = is_complement & (listed == Implication.PRESUPPOSED) & ~has_that & ~clauses.is_past
    links.set(is_asked, Implication.ACCOMPANYING)
    is_own_view = clauses.lemma.isin({"think", "believe", "guess"})
    is_own_view &= holds(clauses.word.isin({"i", "we"}), clauses.subject)
    links.set(is_complement & is_own_view[clauses.head], Implication.ENTAILED)
    is_certain = clauses.word.isin({"doubt", "question"}) & clauses.after({"no", "little"})
    is_certain |= clauses.word.equals("sense") & clauses.after({"make", "makes", "made", "no"})
    is_certain |= clauses.has(is_certain & relation.isin({"nsubj", "obj"}))
    links.set(is_complement & is_certain[clauses.head], Implication.PRESUPPOSED)

    is_adverbial = relation.equals("advcl") & finite
    is_timeless = is_adverbial & ~clauses.is_past
    links.set(is_timeless & (clauses.child_in(_TIMES) >= 0), Implication.ACCOMPANYING)
    links.mark(where(is_timeless, clauses.marker({"until", "till", "so"})), Implication.OPEN)
    opens_condition = clauses.word.equals("long") & clauses.before({"as"})
    opens_condition |= clauses.word.equals("in") & clauses.before({"case"})
    links.mark(clauses.inverted_condition, Implication.OPEN)
    links.mark(where(is_adverbial, clauses.child(opens_condition)), Implication.OPEN)
    links.mark(where(is_adverbial & opens_condition[clauses.head], clauses.head), Implication.OPEN)


def _infinitives(clauses: Clauses, links: Links, listed: Ints, of_purpose: Ints) -> None:
    relation, head, lemma, word = clauses.relation, clauses.head, clauses.lemma, clauses.word
    to, is_adverbial = clauses.to, relation.equals("advcl")
    is_bare = relation.equals("xcomp") & ~clauses.is_gerund & ~clauses.has_to
    links.set(is_bare, Implication.SAME)  # as in "found him dead"
    links.set(is_bare & clauses.is_infinitive, Implication.OPEN)
    links.set(is_bare & (listed >= 0) & (listed != Implication.PLANNED), listed)

    rows = clauses.has_to
    is_purpose = is_adverbial & (to != head + 1) & clauses.tag.isin(VERBS)[head]
    listed = np.where(is_purpose, of_purpose, first_of(listed, where(is_adverbial, of_purpose)))
    links.set(rows, Implication.OPEN, to)
    links.set(rows & (listed >= 0) & (clauses.child_in({"how"}) < 0), listed, head)
    links.set(rows & (listed == Implication.PRESUPPOSED), Implication.ACCOMPANYING)
    links.set(rows & is_adverbial & holds(clauses.after({"only"}), to), Implication.SAME)

    is_relative = rows & relation.equals("acl") & (listed < 0)
    is_ranked = clauses.has(word.isin(_RANKS))
    is_headline = clauses.in_headline | (clauses.is_noun & (head < 0))[head]
    links.set(is_relative & (clauses.is_passive | is_headline), Implication.PLANNED)
    links.set(is_relative & is_ranked[head], Implication.PRESUPPOSED)

    rows = rows & ~is_purpose
    is_to = lemma.equals("be") & ~clauses.has(relation.equals("expl"))
    links.set(rows & (is_to | word.isin(GOING))[head], Implication.PLANNED, head)
    links.set(rows & (word.isin(GOING) & clauses.is_past)[head], Implication.OPEN)
    # "Had to sell", "allowed him to escape" and "the bank's move to tighten" tell what was done.
    is_done = word.equals("had") | (word.equals("allowed") & clauses.is_past)
    is_done |= word.equals("move") & clauses.has(relation.equals("nmod:poss"))
    links.set(rows & is_done[head], Implication.ENTAILED)
    links.set(rows & (lemma.equals("go") & clauses.before({"on"}))[head], Implication.SAME)
    links.set(
        rows & clauses.is_perfect & (links.implication == Implication.PLANNED), Implication.OPEN
    )
    links.mark(where(rows & holds(clauses.after({"yet"}), to), to - 1), Implication.EXCLUDED)
    links.mark(where(rows, clauses.child_in({"too"})[head]), Implication.EXCLUDED)

    is_attempt = clauses.has_to & lemma.isin(_ATTEMPTS)[head]
    has_failed = relation.isin({"nsubj", "obl"}) & lemma.equals("fail")[head]
    failure = first_of(clauses.child_in(FAILING), where(has_failed, head))
    success = clauses.child_in({"successful", "successfully"})
    links.mark(where(is_attempt, failure[head]), Implication.EXCLUDED)
    links.set(is_attempt & (success[head] >= 0), Implication.SAME)


def _gerunds(clauses: Clauses, links: Links, listed: Ints) -> None:
    relation, head, word = clauses.relation, clauses.head, clauses.word
    rows = clauses.is_gerund & ~relation.isin({"conj", "root", "amod", "compound"})
    has_marker = clauses.has(clauses.is_marker)
    is_adverbial = relation.equals("advcl")
    is_participle = is_adverbial & clauses.verb_is({"VBN"}) & ~word.isin({"given", "compared"})
    is_subject = relation.isin({"csubj", "nsubj"})
    links.set((rows & (is_adverbial | is_subject)) | is_participle, Implication.ACCOMPANYING)
    links.set(rows & has_marker & relation.equals("acl"), Implication.ACCOMPANYING)
    links.set(rows & relation.equals("xcomp"), Implication.SAME)
    is_circumstance = clauses.marker({"by", "while", "when", "before", "through"}) >= 0
    is_circumstance |= (clauses.marker({"with"}) >= 0) & (clauses.subject >= 0)
    is_governed = (has_marker & ~is_circumstance) | relation.isin({"xcomp", "ccomp", "obj"})
    links.set(rows & is_governed & (listed >= 0), listed)
    links.mark(where(rows, clauses.marker({"toward", "towards"})), Implication.OPEN)
    is_kept_from = (clauses.marker({"from"}) >= 0) & clauses.lemma.equals("keep")[head]
    links.set(rows & is_kept_from, Implication.EXCLUDED)
    links.set(rows & (clauses.marker(_BACKGROUND) >= 0), Implication.PRESUPPOSED)
    links.mark(where(~clauses.is_finite, clauses.marker({"without"})), Implication.OPPOSITE)
    is_instead = word.isin({"instead", "rather", "short", "far"})
    is_instead &= clauses.before({"of", "than", "from"})
    preceding = clauses.view.tokens.preceding
    instead = where(preceding(preceding(is_instead))[clauses.verb], clauses.verb - 2)
    links.mark(where(clauses.is_gerund | clauses.is_infinitive, instead), Implication.EXCLUDED)


def _nouns(clauses: Clauses, links: Links, listed: Ints) -> None:
    relation, head = clauses.relation, clauses.head
    is_subject = relation.equals("nsubj")
    is_happening = clauses.lemma.isin(_HAPPENINGS) | clauses.before({"place"})
    is_object = relation.isin({"obj", "nsubj:pass"})
    is_oblique = relation.equals("nmod") | (relation.equals("obl") & (listed != Implication.SAME))
    is_oblique &= clauses.marker({"of", "for", "to", "with", "against", "from"}) >= 0
    is_governed = is_object | is_oblique | relation.equals("compound")
    is_governed |= is_subject & is_happening[head]
    is_statement = clauses.lemma.isin(_STATEMENTS) & (listed != Implication.SAME)
    rows = clauses.is_noun & is_governed & (listed >= 0) & ~is_statement
    links.set(rows, listed)

    # "They did not carry out the attack" and "accused of the attack" leave the attack standing.
    is_definite = rows & ~is_subject & (clauses.child_in({"the", "this", "that"}) >= 0)
    is_known = (listed == Implication.OPEN) & is_oblique & ~clauses.before({"of"})
    links.set(is_definite & (listed == Implication.SAME), Implication.ACCOMPANYING)
    links.set(is_definite & (is_known | (listed == Implication.ENTAILED)), Implication.PRESUPPOSED)

    is_existential = is_subject & clauses.has(relation.equals("expl"))[head]
    links.set(clauses.is_noun & is_existential, Implication.SAME)
    links.mark(where(clauses.is_noun, clauses.marker({"pending"})), Implication.OPEN)


def _entries(clauses: Clauses) -> Ints:
    """[tokens, forms]: what each token implies of a complement in each form, or -1."""
    keys, table = _table()
    entries = table[clauses.lemma.lookup(keys)]
    # Only the dependent's form shows which of a verb's phrasal senses is meant.
    particles = np.flatnonzero(clauses.relation.equals("compound:prt") & (clauses.head >= 0))
    verbs = clauses.head[particles]
    phrasal = [
        keys.get(f"{clauses.lemma[verb]}_{clauses.word[particle]}", 0)
        for verb, particle in zip(verbs.tolist(), particles.tolist(), strict=True)
    ]
    predicates, rolesets = clauses.view.propositions.token, clauses.view.propositions.roleset
    by_verb = table[rolesets.map(lambda roleset: keys.get(roleset[:-3], 0), np.int32)]
    entries[predicates] = first_of(table[rolesets.lookup(keys)], entries[predicates], by_verb)
    entries[predicates[rolesets.map(is_light_verb, np.bool_)], _FORMS.index("noun")] = (
        Implication.SAME
    )
    entries[verbs] = first_of(table[phrasal], entries[verbs])
    return entries


@cache
def _table() -> tuple[dict[str, int], Ints]:
    """Each entry's row in the table. Row 0 is for a word with no entry."""
    forms = tomllib.loads(files(__package__).joinpath("data/implications.toml").read_text("utf-8"))
    rows: dict[str, list[int]] = {}
    for column, form in enumerate(_FORMS):
        for implication, entries in forms[form].items():
            for entry in entries.split():
                rows.setdefault(entry, [-1] * len(_FORMS))[column] = Implication[
                    implication.upper()
                ]
    keys = {entry: row for row, entry in enumerate(rows, 1)}
    return keys, np.array([[-1] * len(_FORMS), *rows.values()], np.int32)
