"""Categories, combinators, heads and word-word dependencies."""
