"""The labels that each of the encoder's heads chooses among."""

import msgspec

OUTSIDE = "O"


class Vocabulary(msgspec.Struct, frozen=True):
    tags: list[str]
    lemma_rules: list[str]
    supertags: list[str]
    brackets: list[str]
    relations: list[str]
    rolesets: list[str]
    role_tags: list[str]  # `O`, then `B-` and `I-` of each role in turn
