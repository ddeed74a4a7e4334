"""What the commands that train share."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from brutus.core.errors import BrutusError
from brutus.core.settings.loading import Settings, load_settings

_TRAIN_EXTRA = ("torch", "onnx", "safetensors", "spacy", "huggingface_hub")


def add_job_arguments(parser: ArgumentParser, input: str, output: str) -> None:
    add = parser.add_argument
    add("--input", metavar="URI", help=input)
    add("--output", metavar="URI", help=f"a new or empty folder for {output}")
    add("--config", metavar="FILE", help="a YAML file of settings; flags win over it")
    add("--overwrite", action="store_const", const=True, help="replace this job's earlier output")


def add_reject_limit(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--max-rejected-percent",
        type=float,
        metavar="P",
        help="fail if more of the sentences than this cannot be read (default: 1)",
    )


def job_settings[Group: Settings](group: type[Group], arguments: Namespace) -> Group:
    flags = {key: value for key, value in vars(arguments).items() if key != "config"}
    return load_settings(group, arguments.config, flags)


def require_train_extra() -> None:
    if missing := [name for name in _TRAIN_EXTRA if not find_spec(name)]:
        raise BrutusError(
            f"training the parser needs {', '.join(missing)}; "
            "run `pip install '.[train]'` in your clone of Brutus"
        )
