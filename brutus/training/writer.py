"""More text for a student than the open corpora have: a language model goes on from their words."""

import os
import random
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import torch
from tokenizers import Tokenizer
from tqdm import tqdm
from transformers import AutoModelForCausalLM

from brutus.training.descent import DEVICE
from brutus.training.pretrained import pretrained_folder, tokenizer_file
from brutus.training.raw_text import save_sentences

_OPENING, _CONTINUATION = 10, 86  # tokens
_WORDS_KEPT = 70  # of each passage, on average
_PASSAGES = 4096 if DEVICE.type == "cuda" else 64  # written at once, into one file
_LIKELIEST, _TEMPERATURE = 200, 0.9


def write_text(model: str, openings: Sequence[str], words: int, folder: Path) -> list[Path]:
    """Files with about `words` words in all, a sentence a line. Finished ones are kept."""
    files = [folder / f"{n}.txt" for n in range(-(-words // (_PASSAGES * _WORDS_KEPT)))]
    if missing := [file for file in files if not file.exists()]:
        folder.mkdir(parents=True, exist_ok=True)
        passages = _passages(model, openings, [int(file.stem) for file in missing])
        with ProcessPoolExecutor(min(6, os.cpu_count() or 1), get_context("spawn")) as pool:
            list(pool.map(save_sentences, passages, missing))
    return files


def _passages(name: str, openings: Sequence[str], seeds: Iterable[int]) -> Iterator[list[str]]:
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would plan afresh for every length
    dtype = torch.float16 if DEVICE.type == "cuda" else torch.float32
    model = AutoModelForCausalLM.from_pretrained(pretrained_folder(name), dtype=dtype).to(DEVICE)
    tokenizer = Tokenizer.from_file(str(tokenizer_file(name)))
    encoded = (encoding.ids for encoding in tokenizer.encode_batch(openings))
    starts = [tokens[:_OPENING] for tokens in encoded if len(tokens) >= _OPENING]
    end = model.config.eos_token_id
    ending = tokenizer.decode([end], skip_special_tokens=False)
    for seed in tqdm(seeds, "writing", mininterval=5):
        torch.manual_seed(seed)
        chosen = random.Random(seed).choices(starts, k=_PASSAGES)
        tokens = _continued(model, torch.tensor([[end, *start] for start in chosen], device=DEVICE))
        texts = tokenizer.decode_batch(tokens[:, 1:].tolist(), skip_special_tokens=False)
        yield [text.replace(ending, "\n") for text in texts]


@torch.inference_mode()
def _continued(model: torch.nn.Module, openings: torch.Tensor) -> torch.Tensor:
    """`generate` would do, but it spends most of its time sampling from the whole vocabulary."""
    tokens, past = [openings], None
    for _ in range(_CONTINUATION):
        output = model(tokens[-1], cache=past, use_cache=True, logits_to_keep=1)
        logits, likeliest = output.logits[:, -1].topk(_LIKELIEST, sorted=False)
        drawn = torch.multinomial((logits.float() / _TEMPERATURE).softmax(1), 1)
        tokens.append(likeliest.gather(1, drawn))
        past = output.cache
    return torch.cat(tokens, 1)
