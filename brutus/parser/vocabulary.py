"""The labels that each of the encoder's heads chooses among."""

import msgspec

OUTSIDE = "O"


class Vocabulary(msgspec.Struct, frozen=True):
    tags: list[str]
    supertags: list[str]
    brackets: list[str]
    relations: list[str]
    rolesets: list[str]
    role_tags: list[str]  # `O`, then `B-` and `I-` of each role in turn
    entity_tags: list[str] = []  # likewise, of each type; none if no entities were learnt
    roleset_lemmas: list[list[str]] = []  # of each roleset: `acquire` and `acquisition`
