"""From the encoder's scores for one sentence to its three parses."""
