"""Records for people to look at: on a terminal, in a notebook, and as an HTML page."""
