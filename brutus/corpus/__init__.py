"""A run's plan, ledger and commit, with no Spark. `driver` describes the protocol."""
