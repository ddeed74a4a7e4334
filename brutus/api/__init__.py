"""The labeler and its results."""
