"""The layouts in which wires, news databases and web sites deliver their articles."""
