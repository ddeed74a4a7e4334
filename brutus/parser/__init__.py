"""The built-in parser: one encoder and three decoders."""
