"""Train the built-in parser, and the maxent models on its parses, from a converted treebank.

It uses a GPU when there is one. After an interruption, the same command goes on from a checkpoint.
"""

from argparse import ArgumentParser, Namespace

from brutus.cli.training_flags import add_job_arguments, job_settings, require_train_extra
from brutus.core.settings.parsing import FineTuneSettings, TrainParserSettings


def add_arguments(parser: ArgumentParser) -> None:
    add_job_arguments(parser, "a converted treebank, or a parent of several", "the model")
    add = parser.add_argument
    add("--trees", metavar="URI", help="Penn trees, for a converted CCGbank that has none")
    add("--dependencies", metavar="URI", help="dependency trees, likewise")
    add("--frames", metavar="URI", help="PropBank's frame files, for verbs not seen in training")
    add("--from", metavar="MODEL", help="fine-tune this model's parser, such as `news`")
    add("--refit", action="store_const", const=True, help="with --from, refit the maxent models")
    add(
        "--predicates",
        choices=["verbs", "all"],
        help="`all` if the treebank marks every noun and adjective with a roleset (default: verbs)",
    )
    add("--encoder", metavar="NAME", help="a BERT or RoBERTa on Hugging Face, or its folder")
    add("--epochs", type=float, help="passes over the treebank (default: 10, or 5 with --from)")
    add("--folds", type=int, help="parsers that supply held-out parses (default: 2)")
    add("--work", metavar="DIR", help="where checkpoints go (default: OUTPUT.work)")


def run(arguments: Namespace) -> int:
    settings = job_settings(TrainParserSettings, arguments)
    if settings.parent:
        settings = job_settings(FineTuneSettings, arguments)
    require_train_extra()
    from brutus.training.jobs.parser_job import train_parser

    print(train_parser(settings))
    return 0
