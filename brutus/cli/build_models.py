"""Rebuild the bundled models from the open corpora. Finished stages are not done again."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from brutus.cli.training_flags import require_train_extra
from brutus.core.settings.loading import load_settings
from brutus.core.settings.parsing import NewsSettings


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", type=Path, required=True, metavar="DIR", help="the corpora; see docs/training.md")
    add("--work", type=Path, required=True, metavar="DIR", help="where stages leave their results")
    add("--output", type=Path, metavar="DIR", help="where the models go (default: the package)")
    add("--only", choices=["ccg", "news"], help="build one of the two")
    add("--config", metavar="FILE", help="a YAML file of settings for the stages of `news`")
    add(
        "--held-out",
        action="append",
        default=[],
        metavar="GOLD",
        help="a set that you score on, beside EWT's: frame examples taken from it are left out",
    )


def run(arguments: Namespace) -> int:
    from brutus.model.folder import BUNDLED
    from brutus.training.recipes.ccg import build_ccg_model
    from brutus.training.recipes.open_corpora import OpenCorpora

    settings = load_settings(NewsSettings, arguments.config, {})
    output = arguments.output or BUNDLED
    corpora = OpenCorpora(arguments.data, arguments.work)
    if arguments.only != "news":
        treebanks = [corpora.treebank(name) for name in ("ewt-train", "masc", "wordless")]
        build_ccg_model(treebanks, corpora.frames, str(output / "ccg"))
    if arguments.only != "ccg":
        require_train_extra()
        from brutus.training.recipes.news import NewsRecipe

        NewsRecipe(corpora, settings, arguments.held_out).build(output / "news")
    print(f"The models are in {output}")
    return 0
