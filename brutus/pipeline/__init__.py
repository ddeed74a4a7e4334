"""Documents in, Arrow records out."""
