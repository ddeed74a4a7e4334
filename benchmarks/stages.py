"""Where a word of raw text spends its time, in whichever Brutus is on the path.

    python benchmarks/stages.py ARTICLES.jsonl

Prints microseconds a word as a line of JSON. It uses only the public interface, so that speed.py
can run it on an earlier release too.
"""

import json
import resource
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import brutus  # before ONNX Runtime, whose telemetry it turns off

_PROFILED_WORDS = 30_000  # the profiler keeps a million events at most


def clock(owner: Any, name: str, spent: Counter, stage: Callable[..., str]) -> None:
    """Add the time of each call of `owner.name` to its stage."""
    function = getattr(owner, name)

    def timed(*arguments: Any) -> Any:
        begun = time.thread_time()
        result = function(*arguments)
        spent[stage(*arguments)] += time.thread_time() - begun
        return result

    setattr(owner, name, timed)


def products(model: Path, inputs: list[dict]) -> float:
    """Microseconds a word in the encoder's int8 products, by ONNX Runtime's profiler."""
    import onnxruntime

    options, words = onnxruntime.SessionOptions(), 0
    options.intra_op_num_threads, options.enable_profiling = 1, True
    options.enable_mem_pattern = False
    with tempfile.TemporaryDirectory() as folder:
        options.profile_file_prefix = f"{folder}/profile"
        session = onnxruntime.InferenceSession(model, options)
        total = sum(each["spellings"][:, :, 0].size for each in inputs)
        for each in inputs[:: 1 + total // _PROFILED_WORDS]:
            session.run(None, each)
            words += each["spellings"][:, :, 0].size
        events = json.loads(Path(session.end_profiling()).read_bytes())
    timed = (event for event in events if event["name"].endswith("kernel_time"))
    return sum(e["dur"] for e in timed if e["args"]["op_name"] == "MatMulIntegerToFloat") / words


def main(path: str) -> dict[str, float]:
    import onnxruntime

    from brutus.pipeline import stream

    labeler, spent, inputs = brutus.load("news"), Counter[str](), []
    labeler.label("Ana Ortiz said on Monday that she had shut the roads, which the river cut.")

    def graph(session: Any, outputs: Any, given: dict) -> str:
        inputs.extend([given] * ("spellings" in given))
        return "role tagger" if "verbs" in given else "encoder"

    clock(onnxruntime.InferenceSession, "run", spent, graph)
    if hasattr(stream, "annotate"):
        clock(stream, "annotate", spent, lambda *_: "discourse")
    begun = time.thread_time()
    for _ in labeler.pipe(brutus.read(path), workers=1):
        pass
    spent["all"] = time.thread_time() - begun
    words = sum(each["spellings"][:, :, 0].size for each in inputs)
    figures = {"discourse": 0.0} | {stage: 1e6 * taken / words for stage, taken in spent.items()}
    figures["outside"] = 2 * figures["all"] - sum(figures.values())
    figures["megabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    model = Path(brutus.__file__).parent / "model/bundled/news/parser/encoder.onnx"
    figures["products"] = products(model, inputs)
    return figures | {"other operators": figures["encoder"] - figures["products"]}


if __name__ == "__main__":
    print(json.dumps({name: round(figure, 2) for name, figure in main(sys.argv[1]).items()}))
