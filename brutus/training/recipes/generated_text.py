"""The stage in which a language model writes the kinds of text that open corpora lack.

Business news and informal writing are both scarce under open licences. The model continues the
first words of real sentences, and the teacher then labels what it wrote.
"""

import logging
import random
import re
import zlib
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import msgspec
import torch
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM

from brutus.core.documents import Document
from brutus.core.settings.parsing import WriterSettings
from brutus.training.network.data.examples import Example
from brutus.training.network.hardware import DEVICE, USES_BF16, side_by_side
from brutus.training.network.pretrained import pretrained_folder, tokenizer_file
from brutus.training.recipes.raw_text import document_sentences
from brutus.training.recipes.stages import Stage
from brutus.training.recipes.teacher import gold_halves, pretrained_hashes, read_examples

BUSINESS, INFORMAL = "business", "informal"
_HEADINGS = {BUSINESS: "Business news\n\n", INFORMAL: ""}
_BUSINESS_WORDS = re.compile(
    r"[$%]|\b(Inc|Corp|Co|Ltd|compan(y|ies)|(share|stock|bond|market|bank|investor|price|analyst"
    r"|firm|executive|profit|contract|rate)s?|sales|earnings|[mb]illion|business|industry)\b"
)
_TOKENISED_SPACE = re.compile(r" (?=[,.;:%)?!]|n't|'[a-z]{1,2}\b)|(?<=[$(]) |(?<=\w-) | (?=- \w)")
_BATCH = 1920 if DEVICE.type == "cuda" else 192
_LIKELIEST = 100  # tokens to draw from
_TEMPERATURE = 0.9

log = logging.getLogger(__name__)


def generated_stage(examples: Stage, settings: WriterSettings) -> Stage:
    """A file of sentences, `GENRE-N.jsonl`, for each batch of passages. It resumes at a batch."""

    def build(folder: Path) -> None:
        writer = _Writer(settings)
        frame_examples = read_examples(examples, "frame_examples")
        sources = {
            BUSINESS: filter(_BUSINESS_WORDS.search, _texts(frame_examples)),
            INFORMAL: _texts(gold_halves(examples)[0]),
        }
        batches = {}
        for genre, texts in sources.items():
            prompts = writer.prompts(_HEADINGS[genre], texts)
            random.Random(settings.seed).shuffle(prompts)
            drawn = [prompts[n % len(prompts)] for n in range(getattr(settings, genre))]
            for first in range(0, len(drawn), _BATCH):
                batches[folder / f"{genre}-{first}.jsonl"] = drawn[first : first + _BATCH]
        left = [path for path in batches if not path.exists()]
        with side_by_side(torch.get_num_threads()) as each:
            written = each(partial(_write_batch, writer), left, map(batches.get, left))
            for done, _ in enumerate(written, 1 + len(batches) - len(left)):
                log.info("wrote batch %d of %d", done, len(batches))

    inputs = {"settings": settings, "model": pretrained_hashes(settings.model)}
    return Stage(examples.work, "generated", build, inputs, [examples])


def _texts(examples: Iterable[Example]) -> list[str]:
    texts = (_TOKENISED_SPACE.sub("", " ".join(example.words)) for example in examples)
    return [text for text in dict.fromkeys(texts) if text[0].isupper()]


def _write_batch(writer: _Writer, path: Path, prompts: Sequence[list[int]]) -> None:
    sentences = []
    for passage in writer.passages(prompts, path.name):
        own = list(document_sentences(Document(text=passage)))
        sentences += own[:-1]  # the last is cut short
    unfinished = path.with_suffix(".unfinished")
    unfinished.write_bytes(msgspec.json.Encoder().encode_lines(sentences))
    unfinished.replace(path)


class _Writer:
    def __init__(self, settings: WriterSettings) -> None:
        self._settings = settings
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file(settings.model)))
        self._model = AutoModelForCausalLM.from_pretrained(
            pretrained_folder(settings.model),
            dtype=torch.bfloat16 if USES_BF16 else torch.float32,
            attn_implementation="eager",  # the fused kind is slower for one token at a time
        ).to(DEVICE)  # type: ignore[arg-type]
        self._boundary = self._model.config.eos_token_id

    def prompts(self, heading: str, texts: Iterable[str]) -> list[list[int]]:
        """All of one length, so that none is padded."""
        encode = partial(self._tokenizer.encode, add_special_tokens=False)
        start, length = [self._boundary, *encode(heading).ids], self._settings.prompt_tokens
        return [start + ids[:length] for text in texts if len(ids := encode(text).ids) >= length]

    @torch.inference_mode()
    def passages(self, prompts: Sequence[list[int]], name: str) -> list[str]:
        """`generate` is a third slower, as it draws a random number for every word it knows."""
        rng = torch.Generator(DEVICE).manual_seed(zlib.crc32(name.encode()) + self._settings.seed)
        tokens, cache = [torch.tensor(prompts, device=DEVICE)], None
        for _ in range(self._settings.tokens):
            logits, cache = self._model(tokens[-1], cache, logits_to_keep=1).to_tuple()
            logits, likeliest = logits[:, -1].topk(_LIKELIEST)
            drawn = (logits.float() / _TEMPERATURE).softmax(1).multinomial(1, generator=rng)
            tokens.append(likeliest.gather(1, drawn))
        rows = torch.cat(tokens, 1).tolist()
        boundary = str(self._tokenizer.id_to_token(self._boundary))
        texts = self._tokenizer.decode_batch(rows, skip_special_tokens=False)
        return [text.replace(boundary, "\n\n") for text in texts]
