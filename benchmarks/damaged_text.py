"""Splitting on text as archives hold it: headlines, markup, hyphens and other languages.

    python benchmarks/damaged_text.py $DATA/news $NLTK_DATA/corpora [--propositions]

Needs pyphen. NLTK's corpora are only measured on.
"""

import argparse
import html
import json
import random
import re
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import pyphen

import brutus
from brutus.core.documents import Document
from brutus.core.sentences import Sentence
from brutus.text.language import is_foreign
from brutus.text.splitting import split_document

Article = tuple[str, str]  # a headline and its body
HYPHENATOR = pyphen.Pyphen(lang="en_US")
WIDTH = 60
OPENING_DATE = re.compile(r"\A\s*(\w+day, .*\d{4}\s+)?")


def escaped(text: str) -> str:
    return html.escape(text).encode("ascii", "xmlcharrefreplace").decode()


def tagged(text: str) -> str:
    choice = random.Random(0).choice
    shapes = ["{}"] * 12 + ["<b>{}</b>", '<a href="https://example.org/?a=1&b=2">{}</a>']
    paragraphs = (
        "<br>".join(
            " ".join(choice(shapes).format(word) for word in line.split(" ")) for line in lines
        )
        for lines in (part.strip().split("\n") for part in html.escape(text, False).split("\n\n"))
    )
    return "<div><p>" + "</p><p>".join(paragraphs) + "</p></div>"


def misdecoded(text: str) -> str:
    return text.encode().decode("cp1252", "replace")


def hyphenated(text: str) -> str:
    """Set at 60 columns, with words broken by TeX's patterns or at their own hyphens."""
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in paragraph.split():
            if len(line) + len(word) > WIDTH:
                cuts = [
                    n + 1
                    for n, mark in enumerate(word[:-1])
                    if mark == "-" and word[n + 1].isalpha() and word[n - 1].isalnum()
                ]
                if not cuts and word.strip(".,").isalpha():
                    cuts = HYPHENATOR.positions(word.rstrip(".,"))
                if cut := max((cut for cut in cuts if len(line) + cut < WIDTH), default=0):
                    line, word = line + word[:cut].removesuffix("-") + "-", word[cut:]
                lines.append(line.rstrip())
                line = ""
            line += word + " "
        lines.append(line.rstrip())
    return "\n".join(lines)


def wrapped(text: str) -> str:
    return "\n".join(
        textwrap.fill(line, WIDTH, break_long_words=False, break_on_hyphens=False)
        for line in text.split("\n")
    )


def sentences(text: str) -> list[tuple[str, ...]]:
    return [
        tuple(split.forms[a:b])
        for split in split_document(text)
        for a, b in pairwise(split.first_word)
    ]


def propositions(found: Iterable[tuple[str, ...]]) -> set[object]:
    """Each is its roleset, polarity and arguments, with white space left out of their words."""
    results = brutus.load().pipe(
        Document("", 0, "", " ".join(words), sentence=Sentence(words)) for words in found
    )
    return {
        (
            each.roleset,
            each.negated,
            *((part.role, "".join(part.text.split())) for part in each.arguments),
        )
        for result in results
        for sentence in result
        for each in sentence.propositions
    }


def invariance(texts: list[str], label: bool) -> Iterator[str]:
    """Equal sentences give equal propositions, so only the others are labelled again."""
    clean = [words for text in texts for words in sentences(text)]
    total = len(propositions(clean)) if label else 0
    for damage in (escaped, tagged, misdecoded, wrapped, hyphenated):
        damaged = {words for text in texts for words in sentences(damage(text))}
        changed = [words for words in clean if words not in damaged]
        line = f"{damage.__name__}: {1 - len(changed) / len(clean):.2%} of sentences"
        if label:
            lost = propositions(changed) - propositions(damaged - set(clean))
            line += f", {1 - len(lost) / total:.2%} of propositions"
        yield line + " stay the same"


def is_set_apart(headline: str, text: str) -> bool:
    split = next(split_document(text))
    return split.section[0] == "headline" and split.end[split.first_word[1] - 1] == len(headline)


def headlines(news: list[Article], reuters: list[str], abc: list[str]) -> Iterator[str]:
    layouts: dict[str, list[Article]] = {
        "Reuters-21578": [(text.split("\n")[0].rstrip(), text) for text in reuters],
        "ABC": [(text.split("\n")[0].rstrip(), text) for text in abc],
    }
    cases: dict[str, Callable[[str], str]] = {
        "as written": str,
        "capitals": str.upper,
        "title case": str.title,
    }
    for case, respell in cases.items():
        for name, between, lay_out in (
            ("blank line", "\n\n", str),
            ("one line end", "\n", str),
            ("one line end, wrapped", "\n", wrapped),
        ):
            layouts[f"{case}, {name}"] = [
                (respell(head), respell(head) + between + lay_out(body)) for head, body in news
            ]
    for name, articles in layouts.items():
        right = sum(is_set_apart(*article) for article in articles)
        yield f"headlines, {name}: {right / len(articles):.1%} of {len(articles)}"


def languages(english: list[str], corpora: Path) -> Iterator[str]:
    yield f"English taken for foreign: {sum(map(is_foreign, english))} of {len(english)}"
    for name, paths in (
        ("Europarl", "europarl_raw/*/*.??"),
        ("Declaration of Human Rights", "udhr2/*.txt"),
    ):
        files = [
            path for path in corpora.glob(paths) if path.suffix != ".en" and path.stem != "eng"
        ]
        texts = [path.read_text("utf-8", "replace")[2000:2600] for path in files]
        texts = [text for text in texts if text]
        yield f"{name}, 600 characters, foreign: {sum(map(is_foreign, texts))} of {len(texts)}"


def speed(name: str, texts: list[str]) -> str:
    begun = time.process_time()
    words = sum(len(split.forms) for text in texts for split in split_document(text))
    halfway = time.process_time()
    sum(map(is_foreign, texts))
    each = [seconds / words * 1e6 for seconds in (halfway - begun, time.process_time() - halfway)]
    return f"{name}: {each[0]:.2f} microseconds a word to split, {each[1]:.2f} for the language"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", type=Path)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--propositions", action="store_true", help="label the sentences too")
    arguments = parser.parse_args()
    wikinews, voa = (
        [json.loads(line) for line in (arguments.news / name).read_bytes().splitlines()]
        for name in ("wikinews.jsonl", "voa.jsonl")
    )
    corpora = arguments.corpora
    reuters = [path.read_text("latin-1") for path in sorted(corpora.glob("reuters/test/*"))]
    abc = (corpora / "abc/rural.txt").read_text("latin-1").strip().split("\n\n")
    texts = [article["text"] for article in wikinews]
    english = texts + [article["text"] for article in voa] + reuters + abc
    news = [(article["title"].strip(), article["text"]) for article in voa if article["title"]]
    news += [(article["title"], OPENING_DATE.sub("", article["text"])) for article in wikinews]
    print(speed("Wikinews", texts), speed("ABC", abc), speed("Reuters-21578", reuters), sep="\n")
    print(*invariance(texts, arguments.propositions), sep="\n")
    titled = [text for text in reuters if text.split("\n")[1].strip() and text[0] != " "]
    print(
        *headlines(news, titled, [text.strip() for text in abc if "\n" in text.strip()]), sep="\n"
    )
    print(*languages(english, corpora), sep="\n")


if __name__ == "__main__":
    main()
