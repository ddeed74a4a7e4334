"""Rebuild the bundled models from the open corpora. Finished stages are not done again."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from brutus.cli.training_flags import require_train_extra
from brutus.core.errors import SettingsError
from brutus.core.settings.loading import load_settings
from brutus.core.settings.parsing import RecipeSettings


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", type=Path, required=True, metavar="DIR", help="the corpora; see docs/recipe.md")
    add("--work", type=Path, required=True, metavar="DIR", help="where stages leave their results")
    add("--output", type=Path, metavar="DIR", help="where the models go (default: the package)")
    add("--only", choices=["ccg", "news"], help="build one of the two")
    add("--config", metavar="FILE", help="a YAML file of settings for the stages")
    add("--until", metavar="STAGE", help="stop after this stage of `news`, such as `teacher`")


def run(arguments: Namespace) -> int:
    settings = load_settings(RecipeSettings, arguments.config, {})
    require_train_extra()
    from brutus.model.folder import BUNDLED
    from brutus.training.recipes.open_corpora import OpenCorpora
    from brutus.training.recipes.recipe import Recipe

    recipe = Recipe(OpenCorpora(arguments.data.resolve(), arguments.work.resolve()), settings)
    if arguments.until:
        if arguments.until not in recipe.news:
            raise SettingsError(f"--until takes one of these stages: {', '.join(recipe.news)}")
        print(f"The stage is in {recipe.news[arguments.until].folder()}")
        return 0
    output = arguments.output or BUNDLED
    if arguments.only != "news":
        recipe.write_ccg(output / "ccg")
    if arguments.only != "ccg":
        recipe.write_news(output / "news")
    print(f"The models are in {output}")
    return 0
