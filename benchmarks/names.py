"""Precision and recall of names and speakers, on articles that no weight was fitted to.

    python benchmarks/names.py $DATA

Names are scored over the one-headed ARG0 and ARG1 of verbs, and speakers over verbs. A word that
the labels did not judge is left out, as is a name of anything but a person, organization or place.
Only the first 90 articles have labels for speakers.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from brutus.model.folder import load_model
from brutus.pipeline.stream import label_entries
from brutus.training.discourse.articles import Article, read_articles

LABELS = Path(__file__).with_name("labels") / "names.jsonl"
ROWS = ("name", "pronoun", "description", "speaker")


class Outcome(NamedTuple):
    row: str
    wanted: bool
    given: bool
    right: bool
    where: str


def outcomes(
    records: Iterable[dict[str, Any]], articles: Mapping[str, Article]
) -> Iterator[Outcome]:
    for record in records:
        article, tokens = articles[record["doc_id"]], record["tokens"]
        for verb in record["propositions"]:
            if verb["kind"] != "verb":
                continue
            if (start := tokens[verb["token"]]["start"]) in article.speakers:
                yield _speaker(article, start, verb["speaker"])
            for argument in verb["arguments"]:
                if argument["role"] in ("ARG0", "ARG1") and len(argument["heads"]) == 1:
                    start = tokens[argument["heads"][0]]["start"]
                    if start in article.heads:
                        yield _name(article, start, argument["names"])


def _name(article: Article, start: int, names: list[str]) -> Outcome:
    kind, entity = article.heads[start]
    right = bool(entity and names and entity.is_called(names[0]))
    where = f"{_around(article, start)}: {names} for {entity and entity.names[0]}"
    return Outcome(kind, entity is not None, bool(names), right, where)


def _speaker(article: Article, start: int, speaker: dict[str, Any] | None) -> Outcome:
    """A speaker is right if it holds the labelled head, or has the name of that head's entity."""
    wanted, right = article.speakers[start], False
    if speaker and wanted is not None:
        entity = article.heads[wanted].entity if wanted in article.heads else None
        is_namesake = bool(entity and speaker["name"] and entity.is_called(speaker["name"]))
        right = speaker["start"] <= wanted < speaker["end"] or is_namesake
    whose = None if wanted is None else article.document.text[wanted:].split()[0]
    where = f"{_around(article, start)}: {speaker and speaker['text']!r} for {whose}"
    return Outcome("speaker", wanted is not None, speaker is not None, right, where)


def _around(article: Article, start: int) -> str:
    text = article.document.text
    return " ".join(f"{text[max(start - 70, 0) : start]}>>{text[start : start + 45]}".split())


def report(found: Iterable[Outcome]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for outcome in found:
        for field in ("wanted", "given", "right"):
            counts[outcome.row, field] += getattr(outcome, field)
    print(f"{'':12} precision  recall  given  wanted")
    for row in ROWS:
        right, given, wanted = (counts[row, field] for field in ("right", "given", "wanted"))
        precision, recall = 100 * right / max(given, 1), 100 * right / max(wanted, 1)
        print(f"{row:12} {precision:9.1f} {recall:7.1f} {given:6} {wanted:7}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with news/")
    parser.add_argument("--labels", type=Path, default=LABELS)
    parser.add_argument("--errors", action="store_true", help="also print each mistake")
    arguments = parser.parse_args()
    articles = read_articles(arguments.labels, arguments.data)
    batches = label_entries([each.document for each in articles.values()], load_model("news"))
    found = list(outcomes((r for batch in batches for r in batch.records.to_pylist()), articles))
    for outcome in found if arguments.errors else ():
        if (outcome.wanted or outcome.given) and not outcome.right:
            print(outcome.row, outcome.where)
    report(found)


if __name__ == "__main__":
    main()
