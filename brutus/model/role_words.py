"""Roles in plain words, chosen by the function tag that the lexicon records for each role."""

from functools import cache, lru_cache
from importlib import resources

import msgspec

from brutus.core.propositions import base_role
from brutus.model.lexicon import Lexicon, lemma_of

_FUNCTIONS = {
    "pag": "agent",
    "ppt": "affected",
    "gol": "goal",
    "prd": "attribute",
    "dir": "origin",
    "ext": "amount",
    "mnr": "means",
    "cau": "reason",
    "com": "partner",
    "loc": "place",
    "prp": "purpose",
    "tmp": "time",
}
# Where a tag means something narrower on one numbered role.
_NUMBERED = {
    "0cau": "cause",
    "0ext": "agent",
    "0ppt": "subject",
    "1gol": "target",
    "1mnr": "subject",
    "1pag": "subject",
    "1prd": "result",
    "2gol": "recipient",
    "2ppt": "detail",
    "3ppt": "detail",
    "4ppt": "detail",
}
_UNTAGGED = {"ARG0": "agent", "ARG1": "affected", "ARGA": "cause"}
_MODIFIERS = {
    "ADJ": "description",
    "ADV": "circumstance",
    "CAU": "reason",
    "COM": "partner",
    "CXN": "comparison",
    "DIR": "direction",
    "DIS": "connective",
    "DSP": "content",
    "EXT": "amount",
    "GOL": "goal",
    "LOC": "place",
    "LVB": "support verb",
    "MNR": "manner",
    "MOD": "modal",
    "NEG": "negation",
    "PNC": "purpose",
    "PRD": "attribute",
    "PRP": "purpose",
    "PRR": "action",
    "REC": "each other",
    "TMP": "time",
}
# PropBank tags what is said, thought or wanted like any other patient.
_SAYING_AND_THINKING = frozenset(
    """acknowledge admit agree allege announce argue ask assert assume believe claim comment
    conclude confirm decide declare demand deny estimate expect explain fear hope indicate insist
    know learn mean note predict propose recommend reply report reveal say state suggest tell
    testify think try tweet understand want warn wish write""".split()  # noqa: SIM905
)


@lru_cache(1 << 16)
def role_word(roleset: str, role: str) -> str:
    """Such as "recipient" for `ARG2` of `give.01`, and "time" for `ARGM-TMP`."""
    role = base_role(role)
    if role.startswith("ARGM-"):
        return _MODIFIERS.get(role.removeprefix("ARGM-"), "detail")
    frame = _lexicon().sense(roleset).frame.split()
    tag = next((tag for tag in frame if tag[0] == role.removeprefix("ARG")), "")
    if tag == "1ppt" and lemma_of(roleset) in _SAYING_AND_THINKING:
        return "content"
    if tag == "1ppt" and not {"0pag", "0cau", "0ppt", "2pag"} & set(frame):
        return "subject"  # nobody acts on it, as with "die", "rise" and "be"
    return _NUMBERED.get(tag) or _FUNCTIONS.get(tag[1:]) or _UNTAGGED.get(role, "detail")


@cache
def _lexicon() -> Lexicon:
    """Records do not name their model, but PropBank's rolesets are the same in every one."""
    file = resources.files(__package__) / "bundled" / "news" / "lexicon.json"
    return msgspec.json.decode(file.read_bytes(), type=Lexicon)
