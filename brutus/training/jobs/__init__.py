"""The jobs that convert a treebank, extract its features and train on them."""
