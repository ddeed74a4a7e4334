"""Maxent scoring and the steps from a verb to its arguments."""
