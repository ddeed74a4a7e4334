"""One module per file format. Dialects end here."""
