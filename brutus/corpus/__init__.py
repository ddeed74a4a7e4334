"""A run's plan, ledger and commit, with no Spark. `driver` tells the protocol."""
