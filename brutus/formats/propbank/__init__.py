"""PropBank's annotations and frame files."""
