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
    add("--until", metavar="STAGE", help="stop after this stage of `news`, such as `teacher`")


def run(arguments: Namespace) -> int:
    from brutus.training.recipes.open_corpora import OpenCorpora

    settings = load_settings(NewsSettings, arguments.config, {})
    corpora = OpenCorpora(arguments.data, arguments.work)
    require_train_extra()
    from brutus.training.recipes.news import news_stages

    print(news_stages(corpora, settings)[arguments.until].folder())
    return 0
