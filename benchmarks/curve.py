"""F1 against speed, for models with different encoders. Use an idle Linux machine.

python benchmarks/curve.py nltk_data/corpora/abc --gold GOLD ... --models MODEL ... [--words N]
"""

import argparse
import tempfile
from itertools import chain
from pathlib import Path

from accuracy import f1, propositions
from inputs import articles, write_inputs
from speed import Bench

from brutus.formats.treebank.converted import read_treebank
from brutus.labeling.labeler import label
from brutus.model.folder import load_model
from brutus.pipeline.parsing import parser_of
from brutus.training.maxent.parsed_records import parse_held_out


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("abc", type=Path, help="the folder corpora/abc of nltk_data")
    parser.add_argument("--gold", nargs="+", required=True, help="development sets")
    parser.add_argument("--models", nargs="+", required=True)
    parser.add_argument("--words", type=int, default=50_000, help="(default: %(default)s)")
    arguments = parser.parse_args()
    sets = [list(read_treebank(uri)) for uri in arguments.gold]
    print("| Model |", *(f"{Path(uri).name} |" for uri in arguments.gold), "Words/s | Times |")
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(list(articles(arguments.abc, arguments.words)), Path(folder))
        bench = Bench(Path(folder), peer_batches=8)
        for name in arguments.models:
            model = load_model(name)
            scores = []
            for sentences in sets:
                runs = parse_held_out(parser_of(model), sentences, 300)
                found = (propositions(label(model, run.parses, run.given)) for run in runs)
                scores.append(f"{f1(runs, list(chain.from_iterable(found)))} |")
            rate = bench.probe("records", "news.jsonl", name)["rate"]
            ratio = rate / bench.bert["fp32"]
            print(f"| {name} |", *scores, f"{rate:,.0f} | {ratio:.0f} |", flush=True)


if __name__ == "__main__":
    main()
