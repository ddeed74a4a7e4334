"""The files of a parser's folder."""

ENCODER = "encoder.onnx"
ROLES = "roles.onnx"
HEADS = "heads.npz"
GRAMMAR = "grammar.json"
TOKENIZER = "tokenizer.json"
VOCABULARY = "vocabulary.json"
