"""The paper's features."""
