"""Collections of articles, as their publishers and databases ship them."""
