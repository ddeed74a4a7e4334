"""Training and exporting the parser's network. The only code that imports torch."""
