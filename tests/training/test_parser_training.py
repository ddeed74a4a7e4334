import os
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the train extra")

import onnxruntime  # noqa: E402
from msgspec.structs import replace as changed  # noqa: E402

import brutus  # noqa: E402
from brutus.cli.main import main  # noqa: E402
from brutus.core.errors import SettingsError  # noqa: E402
from brutus.core.settings.parsing import ParserSettings, StudentSettings  # noqa: E402
from brutus.formats.parses.auto import write_auto  # noqa: E402
from brutus.model.folder import BUNDLED  # noqa: E402
from brutus.parser.inputs import PieceReader  # noqa: E402
from brutus.training.network import hardware, loop  # noqa: E402
from brutus.training.network.checkpoints import read_checkpoint  # noqa: E402
from brutus.training.network.data.datasets import Dataset  # noqa: E402
from brutus.training.network.data.examples import example_of  # noqa: E402
from brutus.training.network.data.targets import collect_vocabulary  # noqa: E402
from brutus.training.network.distillation import Distillation, Mix  # noqa: E402
from brutus.training.network.encoder import PieceEncoder  # noqa: E402
from brutus.training.network.layers import Dropout  # noqa: E402
from brutus.training.network.network import Network  # noqa: E402
from brutus.training.network.optimizers import make_optimizers  # noqa: E402
from brutus.training.network.pretrained import Pretrained  # noqa: E402
from brutus.training.network.pruning import pruned, shrinking_shapes  # noqa: E402
from brutus.training.network.restoring import restore_network  # noqa: E402
from brutus.training.network.supervision import train_on_gold  # noqa: E402

WORDS = [["crews", "shut", "the", "roads"]]


def test_the_encoder_starts_as_the_pretrained_one(tiny_bert):
    rows = torch.from_numpy(PieceReader(tiny_bert / "tokenizer.json").rows(WORDS))
    ours = PieceEncoder(ParserSettings(encoder=str(tiny_bert))).eval()(rows)
    theirs = transformers.BertModel.from_pretrained(tiny_bert)(rows[:, :, 0]).last_hidden_state
    assert torch.allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize("share", [0.1, 0.5])
def test_dropout_drops_its_share_evenly_and_keeps_the_mean(share):
    torch.manual_seed(0)
    ones = torch.ones(20_001, 8)
    dropped = Dropout(share)(ones)
    assert torch.allclose((dropped == 0).float().mean(0), torch.tensor(share), atol=0.015)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
    assert Dropout(share).eval()(ones).equal(ones)


@pytest.mark.parametrize("settings", [ParserSettings(), StudentSettings(layers=1, muon=True)])
def test_an_interrupted_run_ends_with_the_weights_of_an_unbroken_one(
    tiny_bert, toy_treebank, tmp_path, monkeypatch, settings
):
    examples = list(map(example_of, toy_treebank[::2]))
    settings = changed(settings, encoder=str(tiny_bert), epochs=2, batch_words=100)

    def run(name, data="toy"):
        torch.manual_seed(0)
        network = Network(collect_vocabulary(examples, {}), settings)
        train_on_gold(network, settings, [Dataset(examples)], data=data, checkpoint=tmp_path / name)
        return read_checkpoint(tmp_path / name)["weights"]

    def save_then_stop(path, save=loop.save_checkpoint, **contents):
        save(path, **contents)
        if contents["position"][:2] == (1, 1):
            raise KeyboardInterrupt

    unbroken = run("unbroken.pt")
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", -1)
    monkeypatch.setattr(loop, "save_checkpoint", save_then_stop)
    with pytest.raises(KeyboardInterrupt):
        run("broken.pt")
    torch.testing.assert_close(run("broken.pt"), unbroken)
    with pytest.raises(SettingsError, match="other data"):
        run("broken.pt", data="another")


@pytest.mark.filterwarnings("ignore:.*fork", "ignore:This DataLoader will create")
def test_feeders_give_each_prepared_batch_once_and_in_order(monkeypatch):
    monkeypatch.setattr(hardware, "FEEDERS", 3)
    prepared = list(
        hardware.prepared_ahead(lambda n: (np.arange(n), os.getpid()), lambda: range(8))
    )
    assert [array.tolist() for array, _ in prepared] == [list(range(n)) for n in range(8)]
    assert len({process for _, process in prepared} - {os.getpid()}) == 3


def test_muon_steps_as_torch_s_own_does(tiny_bert, toy_treebank):
    settings = StudentSettings(encoder=str(tiny_bert), layers=2, width=32, heads=1, muon=True)
    torch.manual_seed(0)
    network = Network(collect_vocabulary(map(example_of, toy_treebank), {}), settings)
    muon = make_optimizers(network, settings)["muon"]
    ours = muon.param_groups[0]["params"]
    first, theirs = ([weights.detach().clone() for weights in ours] for _ in range(2))
    reference = torch.optim.Muon(theirs, settings.encoder_rate, adjust_lr_fn="match_rms_adamw")
    for _ in range(3):
        for own, other in zip(ours, theirs, strict=True):
            own.grad = other.grad = torch.randn_like(own)
        muon.step()
        reference.step()
    assert len(ours) == 8
    for own, other, start in zip(ours, theirs, first, strict=True):
        assert (own - other).norm() < 0.1 * (own - start).norm()  # torch rounds to bf16


def test_a_student_learns_the_same_with_any_number_of_threads(tiny_bert, toy_treebank, tmp_path):
    examples = list(map(example_of, toy_treebank))
    settings = StudentSettings(encoder=str(tiny_bert), layers=1, epochs=2, batch_words=60)
    before, weights = torch.get_num_threads(), []
    for threads in (1, 2):
        torch.set_num_threads(threads)
        torch.manual_seed(0)
        student = Network(collect_vocabulary(examples, {}), settings)
        Distillation(student, settings, Mix([], [Dataset(examples)])).train(
            "toy", tmp_path / f"{threads}.pt"
        )
        assert torch.get_num_threads() == threads
        weights.append(student.state_dict())
    torch.set_num_threads(before)
    torch.testing.assert_close(*weights, atol=1e-3, rtol=0)


def test_pruning_removes_the_heads_and_units_that_do_nothing(tiny_bert, toy_treebank):
    settings = StudentSettings(encoder=str(tiny_bert), layers=2, heads=2, feed_forward=32)
    full, small = shrinking_shapes(settings, 1)
    assert (full.width, full.heads, full.feed_forward, small.width) == (64, 4, 96, 64)
    network = Network(collect_vocabulary(map(example_of, toy_treebank), {}), full)
    network.encoder.load_pretrained(Pretrained(str(tiny_bert)))
    with torch.no_grad():
        for layer in network.encoder.layers:
            layer.mix.weight[:, :16] = layer.mix.weight[:, 32:48] = 0
            layer.narrow.weight[:, 10:74] = 0
    inputs = torch.tensor(PieceReader(tiny_bert / "tokenizer.json").spellings(WORDS))

    def losses():
        yield network(inputs).supertags.square().sum()

    torch.testing.assert_close(pruned(network, small, losses())(inputs), network(inputs))
    narrow = pruned(network, changed(small, width=32), losses())
    assert narrow.encoder(inputs).shape == (1, 6, 32)


def test_the_bundled_parser_reads_back_as_a_network_with_its_scores():
    folder = BUNDLED / "news/parser"
    network, _ = restore_network(folder)
    spellings = PieceReader(folder / "tokenizer.json").spellings(WORDS)
    with torch.no_grad():
        ours = network(torch.tensor(spellings))
        roles = network.roles(ours.role_vectors, *torch.tensor([[0], [1]])).softmax(2)
    heads = ["supertags", "verbs", "spans", "arcs", "senses", "role_vectors"]
    encoder = onnxruntime.InferenceSession(folder / "encoder.onnx")
    for head, theirs in zip(heads, encoder.run(heads, {"spellings": spellings}), strict=True):
        assert np.corrcoef(getattr(ours, head).ravel(), theirs.ravel())[0, 1] > 0.995, head
    tagger = onnxruntime.InferenceSession(folder / "roles.onnx")
    [theirs] = tagger.run(None, {"role_vectors": ours.role_vectors.numpy(), "verbs": np.array([1])})
    np.testing.assert_allclose(roles, theirs, atol=1e-4)


def train_parser(folder, treebank, config, *flags):
    (folder / "own.auto").write_text("".join(write_auto(replace(s, tree=None)) for s in treebank))
    (folder / "quick.yaml").write_text(config)
    paths = {"input": "own.auto", "output": "model", "config": "quick.yaml"}
    return main(["train-parser", *(f"--{k}={folder / name}" for k, name in paths.items()), *flags])


def roles_of(model, text):
    [sentence] = brutus.load(model).label(text)
    [proposition] = sentence.propositions
    return proposition.roleset, {argument.role: argument.text for argument in proposition.arguments}


def test_derivations_alone_train_a_model_that_labels_raw_text(tiny_bert, toy_treebank, tmp_path):
    config = "batch_words: 100\nencoder_rate: 0.003\nhead_rate: 0.01\nepochs: 12"
    assert train_parser(tmp_path, toy_treebank, config, f"--encoder={tiny_bert}") == 0
    assert roles_of(tmp_path / "model", "The army opened the bridge.") == (
        "open.01",
        {"ARG0": "The army", "ARG1": "the bridge"},
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--from=ccg"], "has no parser"), (["--from=news", "--encoder=x"], "leave out `encoder`")],
)
def test_fine_tuning_refuses_what_it_cannot_do(toy_treebank, tmp_path, capsys, flags, message):
    assert train_parser(tmp_path, toy_treebank, "", *flags) != 0
    assert message in capsys.readouterr().err
