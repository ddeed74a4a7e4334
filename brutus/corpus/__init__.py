"""A corpus run's plan, ledger and commit, with no Spark."""
