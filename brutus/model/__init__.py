"""The model folder and its lexicon."""
