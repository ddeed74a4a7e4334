"""Factuality and event dates, against the labels in `labels/` and against UDS.

    python benchmarks/events.py $DATA [--uds test]

The files in `labels/` are model-labelled, by reading, without sight of Brutus's output. They hold
offsets into Wikinews and Voice of America articles, and are for scoring only.
"""

import argparse
import csv
import json
import lzma
from collections.abc import Iterable, Iterator
from pathlib import Path

import brutus
from brutus.api.results import Proposition
from brutus.core.documents import Document
from brutus.core.sentences import Sentence

LABELS = Path(__file__).parent / "labels"
Place = tuple[str, int]  # an article, and where a predicate starts in it


def rows(lines: Iterable[str]) -> list[dict[str, str]]:
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def labels(name: str) -> dict[Place, dict[str, str]]:
    lines = (LABELS / name).read_text("utf-8").splitlines()
    return {(row["article"], int(row["start"])): row for row in rows(lines)}


def labelled(news: Path, ids: set[str]) -> dict[Place, Proposition]:
    articles = [
        Document("", 0, article["id"], article["text"], article["date"])
        for name in ("wikinews.jsonl", "voa.jsonl")
        for article in map(json.loads, (news / name).read_bytes().splitlines())
        if article["id"] in ids
    ]
    return {
        (article.id, sentence.tokens[proposition.token].start): proposition
        for article, sentences in zip(articles, brutus.load().pipe(articles), strict=True)
        for sentence in sentences
        for proposition in sentence.propositions
    }


def scores(name: str, right: int, given: int, found: int, wanted: int) -> str:
    return (
        f"{name}: precision {right / given:.1%} of {given}, recall {found / wanted:.1%} of {wanted}"
    )


def on_news(news: Path) -> Iterator[str]:
    factuality, dates = labels("factuality.tsv"), labels("event_dates.tsv")
    found = labelled(news, {article for article, _ in [*factuality, *dates]})
    pairs = [
        (row["factuality"], found[at].factuality) for at, row in factuality.items() if at in found
    ]
    right = pairs.count(("asserted", "asserted"))
    wanted, given = (column.count("asserted") for column in zip(*pairs, strict=True))
    same = sum(gold == value for gold, value in pairs)
    yield f"{len(pairs)} of {len(factuality)} predicates found, {same / len(pairs):.1%} right"
    yield scores("asserted", right, given, right, wanted)

    # A date that only the context implies is right if given, and is not asked for.
    dated = {
        at: each.event_date for at, each in found.items() if each.event_date and each.kind == "verb"
    }
    correct = {at for at, row in dates.items() if dated.get(at) == row["event_date"]}
    stated = {at for at, row in dates.items() if row["evidence"] == "stated"}
    yield scores("event_date", len(correct), len(dated), len(correct & stated), len(stated))


def on_uds(data: Path, split: str) -> str:
    """With UDS's predicates given. It says that an event happened if its value is above 0."""
    happened: dict[str, dict[int, bool]] = {}
    with lzma.open(data / "uds-factuality/ewt-factuality.tsv.xz", "rt", encoding="utf-8") as lines:
        for row in rows(lines):
            happened.setdefault(row["sent_id"], {})[int(row["token"]) - 1] = (
                float(row["factual"]) > 0
            )
    documents = []
    conllu = (data / f"UD_English-EWT/en_ewt-ud-{split}.conllu").read_text("utf-8")
    for block in conllu.strip().split("\n\n"):
        if (name := block.split("# sent_id = ")[1].split("\n")[0]) in happened:
            cells = (line.split("\t") for line in block.split("\n"))
            words = tuple(row[1] for row in cells if row[0].isdigit())
            given = tuple(sorted(happened[name]))
            documents.append(
                Document("", 0, name, " ".join(words), sentence=Sentence(words), predicates=given)
            )
    pairs = [
        (happened[document.id][proposition.token], proposition.factuality)
        for document, (sentence,) in zip(documents, brutus.load().pipe(documents), strict=True)
        for proposition in sentence.propositions
    ]
    right = sum(gold == (value == "asserted") for gold, value in pairs)
    denied = [gold for gold, value in pairs if value == "denied"]
    return (
        f"UDS {split}: {right / len(pairs):.1%} of {len(pairs)} right. "
        f"UDS says that {sum(denied) / len(denied):.0%} of those denied happened"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--uds", choices=("train", "dev", "test"), default="test")
    arguments = parser.parse_args()
    print(*on_news(arguments.data / "news"), on_uds(arguments.data, arguments.uds), sep="\n")


if __name__ == "__main__":
    main()
