import shutil
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the train extra")


import brutus  # noqa: E402
from brutus.cli.main import main  # noqa: E402
from brutus.core.errors import SettingsError  # noqa: E402
from brutus.core.settings.parsing import ParserSettings, StudentSettings  # noqa: E402
from brutus.formats.parses.auto import write_auto  # noqa: E402
from brutus.labeling.labeler import label_sentences  # noqa: E402
from brutus.model.folder import BUNDLED, load_model  # noqa: E402
from brutus.parser.inputs import PieceReader  # noqa: E402
from brutus.parser.parser import Parser  # noqa: E402
from brutus.training.network import loop  # noqa: E402
from brutus.training.network.checkpoints import read_checkpoint  # noqa: E402
from brutus.training.network.distillation import Course, Teacher  # noqa: E402
from brutus.training.network.encoder import PieceEncoder  # noqa: E402
from brutus.training.network.export import export_parser  # noqa: E402
from brutus.training.network.supervision import train_network  # noqa: E402
from brutus.training.network.targets import Lesson  # noqa: E402

SENTENCES = [
    tuple(f"{agent} {verb} {patient} .".split())
    for agent, verb, patient in product(
        ["Crews", "Police", "The army", "Officials said the council", "Farmers"],
        ["closed", "opened", "built", "destroyed"],
        ["roads", "the bridge", "two old schools"],
    )
]
QUICK = {"batch_words": 100, "encoder_rate": 0.005, "head_rate": 0.01}


@pytest.fixture(scope="module")
def tiny_bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = transformers.BertConfig(num_hidden_layers=2, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    shutil.copy(BUNDLED / "news/parser/tokenizer.json", folder)
    return folder


@pytest.fixture(scope="module")
def taught():
    """A treebank that the bundled model labelled."""
    model = load_model("news")
    parsed, evidence = zip(*Parser(model.parser_folder).parse(SENTENCES), strict=True)
    labelled = zip(
        parsed, label_sentences(model, parsed, None, evidence).propositions(), strict=True
    )
    return [replace(s, propositions=own, id=f"own.{n}") for n, (s, own) in enumerate(labelled, 1)]


def test_the_encoder_starts_as_the_pretrained_one(tiny_bert):
    rows = PieceReader(tiny_bert / "tokenizer.json").rows([["crews", "shut", "the", "roads"]])
    rows = torch.from_numpy(rows)
    ours = PieceEncoder(ParserSettings(encoder=str(tiny_bert))).eval()(rows)
    theirs = transformers.BertModel.from_pretrained(tiny_bert)(rows[:, :, 0]).last_hidden_state
    assert torch.allclose(ours, theirs, atol=1e-5)


def test_an_int8_student_parses_as_its_teacher_from_text_alone(tiny_bert, taught, tmp_path):
    teacher, student = tmp_path / "teacher.pt", tmp_path / "student.pt"
    settings = ParserSettings(encoder=str(tiny_bert), epochs=20, **QUICK)
    train_network(list(map(Lesson, taught)), settings, teacher)
    shown = np.ones(len(SENTENCES), np.int32)
    shown[5] = 0
    settings = StudentSettings(encoder=str(tiny_bert), feed_forward=48, epochs=20, **QUICK)
    Teacher(teacher, SENTENCES, settings.encoder).teach(Course(shown), settings, student)
    export_parser(student, taught, tmp_path / "parser")

    [(sentence, evidence)] = Parser(tmp_path / "parser").parse([SENTENCES[5]])
    assert sentence == replace(taught[5], propositions=None, id=sentence.id)
    [tags] = evidence.heads.role_tags([evidence], [np.array([1])])
    roles = [evidence.heads.roles[(tag - 1) // 2] for tag in tags.argmax(1) if tag]
    assert roles == ["ARG0", "ARG1", "ARG1", "ARG1"]


def test_an_interrupted_run_ends_with_the_weights_of_an_unbroken_one(
    tiny_bert, taught, tmp_path, monkeypatch
):
    lessons = list(map(Lesson, taught))
    settings = ParserSettings(encoder=str(tiny_bert), epochs=1, batch_words=100)
    train_network(lessons, settings, tmp_path / "unbroken.pt")

    def save_then_stop(path, save=loop.save_checkpoint, **contents):
        save(path, **contents)
        if contents["step"] == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", -1)
    monkeypatch.setattr(loop, "save_checkpoint", save_then_stop)
    with pytest.raises(KeyboardInterrupt):
        train_network(lessons, settings, tmp_path / "broken.pt")
    train_network(lessons, settings, tmp_path / "broken.pt")
    unbroken, broken = (read_checkpoint(tmp_path / f"{n}.pt") for n in ("unbroken", "broken"))
    torch.testing.assert_close(broken["weights"], unbroken["weights"])

    with pytest.raises(SettingsError, match="other data"):
        train_network(lessons[1:], settings, tmp_path / "broken.pt")


def test_derivations_alone_train_a_model_that_labels_raw_text(tiny_bert, taught, tmp_path):
    treebank = "".join(write_auto(replace(sentence, tree=None)) for sentence in taught)
    (tmp_path / "own.auto").write_text(treebank)
    (tmp_path / "quick.yaml").write_text("batch_words: 100\nencoder_rate: 0.005\nhead_rate: 0.01")
    flags = {"input": "own.auto", "output": "model", "config": "quick.yaml", "encoder": tiny_bert}
    paths = [f"--{flag}={tmp_path / name}" for flag, name in flags.items()]
    assert main(["train-parser", *paths, "--epochs=20"]) == 0

    [sentence] = brutus.load(tmp_path / "model").label("The army opened the bridge.")
    [proposition] = sentence.propositions
    assert proposition.roleset == "open.01"
    roles = {argument.role: argument.text for argument in proposition.arguments}
    assert roles == {"ARG0": "The army", "ARG1": "the bridge"}
