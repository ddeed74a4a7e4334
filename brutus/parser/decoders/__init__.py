"""From the encoder's scores to each sentence's three parses."""
