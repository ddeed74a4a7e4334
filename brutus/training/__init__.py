"""Training, from treebanks to model folders."""
