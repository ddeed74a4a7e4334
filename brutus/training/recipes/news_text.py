"""The stages that give the student its text: raw sentences in shards, and the teacher's labels."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from joblib import Parallel, delayed

from brutus.training.network.checkpoints import load_network
from brutus.training.network.data.soft_targets import write_shard
from brutus.training.network.distillation import label_text
from brutus.training.network.hardware import FEEDERS
from brutus.training.recipes.generated_text import BUSINESS, INFORMAL
from brutus.training.recipes.held_out import kept_from_students
from brutus.training.recipes.open_corpora import OpenCorpora
from brutus.training.recipes.raw_text import read_sentences, up_to
from brutus.training.recipes.stages import Stage
from brutus.training.recipes.teacher import NETWORK, read_examples

# The student passes over each pool at a rate of its own.
NEWS, OTHER = "news", "other"
_SHARES_OF_SHARDS = {NEWS: 0.2, BUSINESS: 0.25, INFORMAL: 0.15, OTHER: 0.4}


class _Text(NamedTuple):
    pool: str
    most_words: int | None = None


_TEXTS = {
    "news/wikinews.jsonl": _Text(NEWS),
    "news/voa-sentences.txt": _Text(NEWS),
    "text/wikinews.jsonl.xz": _Text(NEWS),
    "text/globalvoices.jsonl.xz": _Text(NEWS),
    "text/justice-press.jsonl.xz": _Text(NEWS),
    "text/congress-press.jsonl.xz": _Text(OTHER, 1_500_000),  # formulaic
    "text/oanc.jsonl.xz": _Text(OTHER),
    "text/wikipedia-2018.jsonl.xz": _Text(OTHER),
    "text/wikipedia-featured.jsonl.xz": _Text(OTHER, 2_500_000),  # the most like news come first
}
# Their own labels are partial, and the teacher supplies the rest.
_PARTLY_LABELLED = ("frame_examples", "qanom", "masc_entities")

log = logging.getLogger(__name__)


def text_stage(corpora: OpenCorpora, examples: Stage, shards: int) -> Stage:
    def sentences() -> Iterator[tuple[str, list[str]]]:
        for name in _PARTLY_LABELLED:
            yield from ((NEWS, list(example.words)) for example in read_examples(examples, name))
        for name, text in _TEXTS.items():
            own = up_to(text.most_words, read_sentences(corpora.path(name)))
            yield from ((text.pool, sentence) for sentence in own)

    build = partial(_write_shards, sentences, corpora, shards)
    inputs = corpora.hashes(*_TEXTS) | {"texts": _TEXTS, "shards": shards}
    return Stage(corpora.work, "text", build, inputs, [examples])


def generated_text_stage(corpora: OpenCorpora, generated: Stage, shards: int) -> Stage:
    def sentences() -> Iterator[tuple[str, list[str]]]:
        for path in sorted(generated.folder().glob("*.jsonl")):
            yield from ((_pool(path), sentence) for sentence in _read_shard(path))

    build = partial(_write_shards, sentences, corpora, shards)
    return Stage(corpora.work, "generated-text", build, {"shards": shards}, [generated])


def labels_stage(texts: Sequence[Stage], teacher: Stage, batch_words: int) -> Stage:
    """The teacher's soft targets for each shard of the texts. It resumes at a shard."""

    def build(folder: Path) -> None:
        shards = sorted(shard for text in texts for shard in text.folder().glob("*.jsonl"))
        label = partial(_label_shard, teacher.folder() / NETWORK, batch_words, folder)
        parallel = Parallel(max(1, FEEDERS), return_as="generator")  # each loads the teacher
        for number, _ in enumerate(parallel(map(delayed(label), shards)), 1):
            log.info("labelled shard %d of %d", number, len(shards))

    return Stage(teacher.work, "labels", build, {"batch_words": batch_words}, [*texts, teacher])


def _write_shards(
    sentences: Callable[[], Iterable[tuple[str, list[str]]]],
    corpora: OpenCorpora,
    shards: int,
    folder: Path,
) -> object:
    """No sentence comes twice in a pool, nor overlaps one that is scored or held out."""
    held_out = kept_from_students(corpora)
    lines: defaultdict[tuple[str, int], dict[bytes, int]] = defaultdict(dict)
    for pool, sentence in sentences():
        if held_out.allows(sentence):
            # A batch has sentences of one length, so they share a shard.
            shard = len(sentence) % math.ceil(shards * _SHARES_OF_SHARDS[pool])
            lines[pool, shard][msgspec.json.encode(sentence)] = len(sentence)
    words: Counter[str] = Counter()
    for (pool, shard), own in lines.items():
        (folder / f"{pool}-{shard}.jsonl").write_bytes(b"\n".join(own))
        words[pool] += sum(own.values())
    return {"words": dict(sorted(words.items()))}


def _label_shard(teacher: Path, batch_words: int, folder: Path, shard: Path) -> None:
    if not (output := folder / f"{shard.stem}.zip").exists():
        network, settings = load_network(teacher)
        settings = msgspec.structs.replace(settings, batch_words=batch_words)
        write_shard(output, label_text(network, settings, _read_shard(shard), shard.stem))


def _pool(shard: Path) -> str:
    return shard.stem.partition("-")[0]


def _read_shard(path: Path) -> list[list[str]]:
    return msgspec.json.Decoder(list[str]).decode_lines(path.read_bytes())
