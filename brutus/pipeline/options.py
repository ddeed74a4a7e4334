"""How documents are labelled, beside the model."""

from dataclasses import dataclass
from typing import get_args

from brutus.core.errors import SettingsError
from brutus.core.propositions import PredicateKinds


@dataclass(frozen=True, slots=True)
class Options:
    presplit: bool = False  # each text is one sentence
    predicates: PredicateKinds = "all"  # the kinds that are looked for
    keep_parses: bool = False

    def __post_init__(self) -> None:
        if self.predicates not in get_args(PredicateKinds):
            raise SettingsError(f'predicates must be "all" or "verbs", not {self.predicates!r:.40}')


DEFAULTS = Options()
