"""Records, and the formats that they are exported in."""
