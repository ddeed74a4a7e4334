"""What the parser's entity tags say of a batch's names."""

import numpy as np

from brutus.core.arrays import Flags, Floats, Ints, ranges
from brutus.discourse.names.spelling import CONNECTIVES
from brutus.discourse.view import Tokens

_LEAST_SHARE = 0.01  # of any type, so that one use cannot outvote a document's others


def tagged_words(tokens: Tokens, entities: Floats) -> tuple[Flags, Flags]:
    """Whether each token is in a name, and whether it is in that of the token before."""
    begins, goes_on = entities.sum(axis=2).T
    inside = begins + goes_on > 0.5
    continues = inside & tokens.preceding(inside) & (goes_on > begins)
    # A word such as "of" is in a name only between two others of it.
    run, is_word = np.cumsum(~continues), ~tokens.lower.isin(CONNECTIVES)
    inside &= np.maximum.accumulate(np.where(is_word, run, -1)) == run
    inside &= np.minimum.accumulate(np.where(is_word, run, len(run) + 1)[::-1])[::-1] == run
    return inside, continues & inside & tokens.preceding(inside)


def tagged_types(entities: Floats, start: Ints, end: Ints) -> Floats:
    """Log odds [names, types], which sum to zero."""
    first, token = ranges(start, end)
    shares = np.add.reduceat(entities[token].sum(axis=1), first[:-1])
    log_odds: Floats = np.log(shares / shares.sum(axis=1, keepdims=True) + _LEAST_SHARE)
    return log_odds - log_odds.mean(axis=1, keepdims=True)
