"""Names, the entities that they name, and the pronouns and descriptions that refer to those."""
