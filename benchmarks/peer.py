"""What AllenNLP's labeler costs: bert-base-uncased, a pass per verb, in sorted batches of 32."""

import time
from collections.abc import Callable
from pathlib import Path

import onnxruntime
import pyarrow.parquet as pq
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoModel, AutoTokenizer

NAME = "google-bert/bert-base-uncased"
BATCH = 32
INPUTS = ["input_ids", "attention_mask", "token_type_ids"]


class Encoder(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.bert = AutoModel.from_pretrained(NAME, add_pooling_layer=False)

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return self.bert(**dict(zip(INPUTS, inputs, strict=True))).last_hidden_state


def time_peer(folder: Path, timed_batches: int) -> dict[str, float]:
    """Words a second, on the sentences and verbs of Brutus's records.

    All passes are sorted and batched, so that padding is as slight as in a whole run. Evenly
    spaced batches are timed, and stand for the rest in proportion to their word pieces.
    """
    torch.set_num_threads(1)
    records = pq.read_table(folder / "news.jsonl.parquet").to_pylist()
    tokenizer = AutoTokenizer.from_pretrained(NAME)
    words = [[token["text"] for token in record["tokens"]] for record in records]
    pieces = tokenizer(words, is_split_into_words=True, truncation=True)["input_ids"]
    verbs = zip(pieces, records, strict=True)
    passes = sorted((ids for ids, record in verbs for _ in record["propositions"]), key=len)
    batches = [passes[first : first + BATCH] for first in range(0, len(passes), BATCH)]
    step = max(1, len(batches) // timed_batches)
    sample = [_padded(batch) for batch in batches[step // 2 :: step]]
    share = sum(ids.numel() for ids, *_ in sample) / sum(len(b) * len(b[-1]) for b in batches)

    def rate(run: Callable[[tuple[torch.Tensor, ...]], object]) -> float:
        run(sample[0])
        begun = time.perf_counter()
        for inputs in sample:
            run(inputs)
        return share * sum(map(len, words)) / (time.perf_counter() - begun)

    encoder = Encoder().eval()
    with torch.inference_mode():
        fp32 = rate(lambda inputs: encoder(*inputs))
    session = _int8(encoder, sample[0], folder)
    int8 = rate(
        lambda ins: session.run(None, {k: v.numpy() for k, v in zip(INPUTS, ins, strict=True)})
    )
    return {"fp32": fp32, "int8": int8}


def _padded(batch: list[list[int]]) -> tuple[torch.Tensor, ...]:
    ids = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, batch)), batch_first=True)
    return ids, (ids > 0).long(), torch.zeros_like(ids)


def _int8(
    encoder: Encoder, example: tuple[torch.Tensor, ...], folder: Path
) -> onnxruntime.InferenceSession:
    exported, quantized = folder / "peer.onnx", folder / "peer-int8.onnx"
    axes = {name: {0: "batch", 1: "pieces"} for name in INPUTS}
    small = tuple(tensor[:2] for tensor in example)
    torch.onnx.export(encoder, small, exported, input_names=INPUTS, dynamic_axes=axes, dynamo=False)
    quantize_dynamic(exported, quantized, weight_type=QuantType.QInt8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(quantized, options, ["CPUExecutionProvider"])
