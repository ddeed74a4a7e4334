"""The card that goes in a model's folder."""

from brutus.model.model import Description


def write_card(description: Description, title: str = "A Brutus model", notes: str = "") -> str:
    lines = [
        f"# {title}",
        "",
        "Maximum-entropy models that label the PropBank roles of English verbs.",
        "",
        f"- Views that it reads: {', '.join(description.views)}",
        f"- Feature groups: {', '.join(description.features)}",
        f"- Roles: {', '.join(description.roles)}",
        "",
        "## Training data",
        "",
        *(f"- {corpus}" for corpus in description.data or ["Not recorded"]),
        "",
        "## Figures from training",
        "",
        "| | |",
        "|---|---|",
        *(f"| {name} | {score:g} |" for name, score in description.scores.items()),
    ]
    return "\n".join([*lines, *(["", notes] if notes else [])]) + "\n"
