"""The stages that give the student its text: raw sentences in shards, and the teacher's labels."""

import logging
import math
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import msgspec

from brutus.parser.inputs import is_parsable
from brutus.training.network.checkpoints import load_network
from brutus.training.network.data.soft_targets import write_shard
from brutus.training.network.distillation import label_text
from brutus.training.recipes.generated_text import BUSINESS, INFORMAL
from brutus.training.recipes.held_out import HeldOut
from brutus.training.recipes.open_corpora import OpenCorpora
from brutus.training.recipes.raw_text import read_sentences, up_to
from brutus.training.recipes.stages import Stage
from brutus.training.recipes.teacher import NETWORK, SCORED, gold_halves, read_examples

# The student passes over each pool at a rate of its own.
NEWS, OTHER = "news", "other"
_SHARES_OF_SHARDS = {NEWS: 0.3, BUSINESS: 0.1, INFORMAL: 0.1, OTHER: 0.5}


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
_FEWEST_WORDS = 3

log = logging.getLogger(__name__)


def text_stage(corpora: OpenCorpora, examples: Stage, generated: Stage, shards: int) -> Stage:
    """No sentence comes twice in a pool, nor overlaps one that is scored or held out."""

    def build(folder: Path) -> object:
        kept_out = [one for name in (*SCORED, "qanom-dev") for one in read_examples(examples, name)]
        held_out = HeldOut(one.words for one in kept_out + gold_halves(examples)[1])
        counts = {pool: math.ceil(shards * share) for pool, share in _SHARES_OF_SHARDS.items()}
        words: Counter[str] = Counter()
        with ExitStack() as stack:
            files = {
                pool: [
                    stack.enter_context((folder / f"{pool}-{n}.jsonl").open("wb"))
                    for n in range(count)
                ]
                for pool, count in counts.items()
            }
            for pool, sentence in _sentences(corpora, examples, generated):
                is_usable = is_parsable(sentence) and len(sentence) >= _FEWEST_WORDS
                if is_usable and not held_out.overlaps(sentence):
                    # A hash shuffles the sentences, and brings copies of one to the same shard.
                    line = msgspec.json.encode(sentence) + b"\n"
                    files[pool][zlib.crc32(line) % counts[pool]].write(line)
        for shard in folder.glob("*.jsonl"):
            shard.write_bytes(b"".join(dict.fromkeys(shard.read_bytes().splitlines(keepends=True))))
            words[shard.stem.partition("-")[0]] += sum(map(len, _read_shard(shard)))
        return {"words": dict(sorted(words.items()))}

    inputs = corpora.hashes(*_TEXTS) | {"texts": _TEXTS, "shards": shards}
    return Stage(corpora.work, "text", build, inputs, [examples, generated])


def labels_stage(text: Stage, teacher: Stage, batch_words: int) -> Stage:
    """The teacher's soft targets for each shard of the text. It resumes at a shard."""

    def build(folder: Path) -> None:
        network, settings = load_network(teacher.folder() / NETWORK)
        settings = msgspec.structs.replace(settings, batch_words=batch_words)
        shards = sorted(text.folder().glob("*.jsonl"))
        for number, shard in enumerate(shards, 1):
            if not (output := folder / f"{shard.stem}.zip").exists():
                write_shard(output, label_text(network, settings, _read_shard(shard), shard.stem))
                log.info("labelled shard %d of %d", number, len(shards))

    return Stage(text.work, "labels", build, {"batch_words": batch_words}, [text, teacher])


def _read_shard(path: Path) -> list[list[str]]:
    return msgspec.json.Decoder(list[str]).decode_lines(path.read_bytes())


def _sentences(
    corpora: OpenCorpora, examples: Stage, generated: Stage
) -> Iterator[tuple[str, list[str]]]:
    for pool in BUSINESS, INFORMAL:
        for path in sorted(generated.folder().glob(f"{pool}-*.jsonl")):
            yield from ((pool, sentence) for sentence in _read_shard(path))
    for name in _PARTLY_LABELLED:
        yield from ((NEWS, list(example.words)) for example in read_examples(examples, name))
    for name, text in _TEXTS.items():
        sentences = up_to(text.most_words, read_sentences(corpora.path(name)))
        yield from ((text.pool, sentence) for sentence in sentences)
