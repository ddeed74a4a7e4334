"""What the bundled models' cards say of their sources and licences."""

from brutus.core.settings.parsing import RecipeSettings

_TREEBANKS = (
    "The English Web Treebank's training split, from Universal Dependencies' UD_English-EWT and "
    "the PropBank project's propbank-release. The annotations are CC BY-SA 4.0; the texts remain "
    "their authors'",
    "MASC: text and trees from the Open American National Corpus, which offers them free of "
    "restriction, and roles from propbank-release (CC BY-SA 4.0)",
    "OntoNotes' news training split as tags, trees and roles without the words, from "
    "propbank-release (CC BY-SA 4.0)",
    "The PropBank project's frame files, release 3.1 (CC BY-SA 4.0). Many of their example "
    "sentences quote the Wall Street Journal and other sources, whose text remains its owners'",
)
CCG_DATA = (
    *_TREEBANKS,
    "Model-labelled: derivations of sentences of the first two corpora, by a small parser that "
    "was fine-tuned from all-MiniLM-L6-v2 (Apache 2.0) and is not included",
)
_NEWS_DATA = (
    *_TREEBANKS,
    "LORELEI news and BOLT forums as tags, trees and roles without the words, from "
    "propbank-release (CC BY-SA 4.0)",
    "QANom's training split. The annotations are MIT; the texts are Wikinews' (CC BY) and "
    "Wikipedia's (CC BY-SA)",
    "MASC's named entities, from the Open American National Corpus, under MASC's terms",
    "WikiGold's named entities (CC BY 4.0), on text from Wikipedia (CC BY-SA)",
    "Model-labelled: named entities in some of these texts, by spaCy's en_core_web_trf (MIT)",
)
_ANNOTATED_TEXT = (
    "Model-labelled: Wikinews (CC BY 2.5), Global Voices (CC BY), the Open American National "
    "Corpus (free of restriction), Voice of America sentences from the Groningen Meaning Bank "
    "(public domain), press releases of the US Justice Department (US government works), and "
    "whatever the corpora above leave unmarked",
)
_TEACHERS_TEXT = (
    "Model-labelled: Wikinews (CC BY 2.5), Global Voices (CC BY), Wikipedia (CC BY-SA 3.0), the "
    "Open American National Corpus (free of restriction), Voice of America sentences from the "
    "Groningen Meaning Bank (public domain), press releases of the US Justice Department and of "
    "members of Congress (US government works), and the sentences of the corpora above",
    "Model-written and model-labelled: business news and informal prose by GPT-2 (MIT), which "
    "continued the first words of frame examples and of EWT's training sentences",
)

_LICENCE = """\
The weights and the lexicon derive from annotations under CC BY-SA 4.0, and are offered under that
licence."""

CCG_NOTES = f"""\
## Use and limits

This is the default model for CCG derivations, such as C&C's, and it reads no other view. It has
learnt from derivations that were converted from the trees above, and from a parser's. Its
confidence is calibrated on a parser's, and is too low for a correct one. `docs/paper.md` has its
scores.

{_LICENCE} The package's `NOTICE.md` has the credits, and `LICENSES/` the licence's text."""

_NEWS_NOTES = f"""\
## The parser

`parser/` holds an int8 encoder, with heads for tags, supertags, CFG spans, dependencies, named
entities, predicates, rolesets and role tags. `model.json` records each stage that built it.

The model is for English, and is meant for news. Its scores are in `docs/accuracy.md`; the figures
above are of the paper's steps alone, mostly on gold trees.

{_LICENCE} The encoder and its tokenizer are modified from
`{{student}}` (Apache 2.0),
by pruning, further training and quantization, and that licence's terms hold for them too. The
model that labelled the raw text, {{teacher}}, is not included.
The package's `NOTICE.md` has the credits, and `LICENSES/` the licences' texts."""


def of_news(settings: RecipeSettings) -> tuple[tuple[str, ...], str]:
    """The sources of a `news` model, and the notes on its card."""
    text: tuple[str, ...]
    text, teacher = _ANNOTATED_TEXT, "the `news` model of Brutus 0.2.0 (CC BY-SA 4.0)"
    if settings.teacher:
        text, teacher = _TEACHERS_TEXT, f"fine-tuned from `{settings.teacher.encoder}` (MIT)"
    return _NEWS_DATA + text, _NEWS_NOTES.format(student=settings.student.encoder, teacher=teacher)
