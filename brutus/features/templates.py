"""The features of Boxwell, Mehay and Brew (2009) by their numbers, then ours.

A template names the columns that it conjoins. The columns are made in `verb_columns` and
`word_columns`, but for those that an earlier step predicts, which are in `labeling.rows`.
"""

from collections.abc import Collection
from typing import Literal, NamedTuple

from brutus.core.sentences import View
from brutus.core.settings.fitting import FeatureGroup
from brutus.features.verb_columns import RELATIONS, SLOTS

Step = Literal["roleset", "mapping", "identifier", "labeler"]


class Feature(NamedTuple):
    number: int | None
    name: str
    steps: tuple[Step, ...]
    groups: frozenset[str]  # it is used when all of these are switched on
    templates: tuple[str, ...]


def _feature(
    number: int | None, name: str, steps: tuple[Step, ...], groups: str, templates: str
) -> Feature:
    listed = tuple(template.strip() for template in templates.split(","))
    return Feature(number, name, steps, frozenset(groups.split()), listed)


def _window(column: str, *offsets: str) -> str:
    return ", ".join(column + offset for offset in ("_left", "", "_right", *offsets))


def _each_slot(*columns: str) -> str:
    return ", ".join(f"slot{slot}_{column}" for slot in SLOTS for column in columns)


ROLESET: tuple[Step, ...] = ("roleset",)
MAPPING: tuple[Step, ...] = ("mapping",)
IDENTIFIER: tuple[Step, ...] = ("identifier",)
LABELER: tuple[Step, ...] = ("labeler",)
BOTH = IDENTIFIER + LABELER
_WIDE = "_left2", "_right2"
_EACH_RELATION = ", ".join(f"any_relation{number}" for number in RELATIONS)

# fmt: off
PAPER = (
    _feature(1, "words", BOTH, "ccg", _window("word")),
    _feature(2, "POS tags", BOTH, "ccg", _window("tag")),
    _feature(3, "CCG categories", BOTH, "ccg", _window("category")),
    _feature(4, "predicate", BOTH, "ccg", "lemma"),
    _feature(5, "result category detail", BOTH, "ccg", "result_feature"),
    _feature(6, "before/after", BOTH, "ccg", "position"),
    _feature(7, "treepath", BOTH, "ccg", "treepath"),
    _feature(8, "short treepath", BOTH, "ccg", "short_treepath"),
    _feature(9, "NP modified", BOTH, "ccg", "np_modified"),
    _feature(10, "subcategorization", BOTH, "ccg", "subcategorization"),
    _feature(11, "PARG", BOTH, "parg", "parg"),
    _feature(12, "headship", LABELER, "parg", "headship"),
    _feature(13, "predicate and before/after", LABELER, "ccg", "lemma position"),
    _feature(14, "relative clause", LABELER, "ccg", "relative_clause"),
    _feature(15, "PP features", LABELER, "ccg", "object_word, object_tag, object_category"),
    _feature(16, "argument mapping", LABELER, "mapping", "mapped_role"),
    _feature(17, "CFG treepath", BOTH, "cfg", "cfg_treepath"),
    _feature(18, "CFG short treepath", BOTH, "cfg", "cfg_short_treepath"),
    _feature(19, "CFG subcategorization", BOTH, "cfg", "cfg_sisters"),
    _feature(20, "CFG least common ancestor", BOTH, "cfg", "cfg_ancestor"),
    _feature(21, "dependency exists", BOTH, "dependencies", "dependency_exists"),
    _feature(22, "dependency type", BOTH, "dependencies", "dependency_relation"),
    _feature(23, "predicate", MAPPING, "mapping", "lemma"),
    _feature(24, "words", MAPPING, "mapping", _window("verb_word", *_WIDE)),
    _feature(25, "POS tags", MAPPING, "mapping", _window("verb_tag", *_WIDE)),
    _feature(26, "CCG categories", MAPPING, "mapping", _window("verb_category", *_WIDE)),
    _feature(27, "argument data", MAPPING, "mapping",
             _each_slot("word", "tag", "category", "treepath")),
    _feature(28, "number of arguments", MAPPING, "mapping", "argument_count"),
    _feature(29, "words of arguments", MAPPING, "mapping", "argument_headwords"),
    _feature(30, "subcategorization", MAPPING, "mapping", "combinations"),
    _feature(31, "CFG sisters", MAPPING, "mapping cfg", "cfg_sisters"),
    _feature(32, "dependency relations", MAPPING, "mapping dependencies",
             f"{_EACH_RELATION}, verb_relation relations"),
)

OURS = (
    # The paper is given its verbs and never picks a roleset.
    _feature(None, "roleset cues", ROLESET, "ccg",
             "verb_category, verb_tag, verb_word, verb_word_left, verb_word_right, verb_tag_right,"
             "verb_word_right verb_word_right2, verb_category_right, particle_word, particle_tag,"
             "preposition_word, governor_word, verb_phrase, verb_category preposition_tag,"
             + _each_slot("word", "tag", "category")),
    _feature(None, "roleset prior", ROLESET, "ccg",
             "option_share, option_particle, option_particle option_share, option_frame valency"),
    _feature(None, "roleset by CFG sisters", ROLESET, "cfg", "cfg_sisters"),
    _feature(None, "roleset by relations", ROLESET, "dependencies", _EACH_RELATION),

    _feature(None, "mapping by frame", MAPPING, "mapping frames",
             "roleset, roleset valency, frame, frame valency, roleset slot2_word"),
    _feature(None, "mapping conjunctions", MAPPING, "mapping conjunctions",
             "valency, lemma valency, lemma slot1_tag valency"),

    _feature(None, "paths between heads", BOTH, "conjunctions",
             "bare_treepath position, head_path position, head_path position valency,"
             "head_path word, head_path position tag"),
    _feature(None, "paths between heads", IDENTIFIER, "conjunctions",
             "bare_treepath word, bare_treepath tag, tag_path position, head_path position lemma,"
             "head_path position apex_word, tag_path position apex_word, tag_path position word,"
             "head_path position apex_category, hops position phrase verb_phrase,"
             "hops position phrase governor_word, hops position phrase subcategorization,"
             "hops position phrase rank, hops position phrase gap, hops position category tag,"
             "hops position phrase lemma, hops word lemma, head_path position governor_category"),
    _feature(None, "span", BOTH, "conjunctions",
             "first_word, last_word, phrase position length, first_tag last_tag phrase,"
             "phrase position preceding_tag following_tag"),
    _feature(None, "span", LABELER, "conjunctions",
             "first_word last_word, last_class word, first_word phrase position,"
             "rank position phrase"),
    _feature(None, "content word", LABELER, "conjunctions",
             "content_word, content_class phrase, word object_word, word content_class,"
             "word content_tag, word phrase position, word_class, word voice phrase"),
    _feature(None, "predicate conjunctions", LABELER, "conjunctions",
             "lemma word, lemma phrase position voice, lemma tag position, lemma word phrase,"
             "lemma content_word, verb_phrase hops position phrase"),
    _feature(None, "slot conjunctions", BOTH, "conjunctions parg",
             "parg position voice, parg position tag, parg position word, parg position lemma,"
             "parg head_path"),
    _feature(None, "mapping conjunctions", LABELER, "conjunctions mapping",
             "mapped_role phrase position, mapping phrase position, mapping tag hops position"),
    _feature(None, "frame", LABELER, "frames",
             "roleset phrase position voice, roleset word, frame phrase position voice, frame word,"
             "frame tag position valency"),
    _feature(None, "frame and slot", LABELER, "frames parg",
             "roleset slot valency, frame slot valency"),
    _feature(None, "CFG conjunctions", BOTH, "conjunctions cfg",
             "cfg_phrase position cfg_agrees hops, cfg_short_treepath position voice,"
             "cfg_short_treepath lemma, cfg_phrase word"),
    _feature(None, "dependency path", BOTH, "conjunctions dependencies",
             "dependency_path, dependency_path word, dependency_path lemma,"
             "dependency_path phrase position voice"),
    # A corpus without words gets weights of its own for what words would have explained.
    _feature(None, "wordless", BOTH, "conjunctions",
             "wordless tag phrase position hops, wordless tag content_tag"),
)
# fmt: on

FEATURES = PAPER + OURS


def select_templates(step: Step, groups: Collection[FeatureGroup]) -> list[str]:
    """The templates that one step uses when these groups are switched on."""
    chosen = (f for f in FEATURES if step in f.steps and f.groups <= set(groups))
    templates = list(dict.fromkeys(template for f in chosen for template in f.templates))
    if step in BOTH or not templates:
        return templates
    # These steps score each option in turn, so a feature of the verb is paired with the option.
    return ["option", *(t if "option_" in t else f"{t} option" for t in templates)]


def columns_of(*steps: Step) -> set[str]:
    """Every column that these steps can read."""
    used = (feature for feature in FEATURES if set(steps) & set(feature.steps))
    return {name for f in used for template in f.templates for name in template.split()}


def views_of(groups: Collection[FeatureGroup]) -> list[View]:
    """The views that these groups read. Candidates always come from the derivation."""
    optional: tuple[View, ...] = "cfg", "dependencies"
    return ["ccg", *(view for view in optional if view in groups)]


# An earlier step's predictions, and the option that a step is weighing, are never stored.
_PREDICTED = {"roleset", "frame", "mapping", "mapped_role"}
_PREDICTED |= {"option_share", "option_particle", "option_frame"}
_OF_VERB = columns_of("roleset", "mapping")
_OF_VERB |= {"result_feature", "voice", "subcategorization", "governor_category", "wordless"}
VERB_COLUMNS = sorted(_OF_VERB - _PREDICTED)
WORD_COLUMNS = sorted(columns_of(*BOTH) - _OF_VERB - _PREDICTED)
