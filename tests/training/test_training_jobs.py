import json
import shutil
from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_matrix

import brutus
from brutus import storage
from brutus.cli.main import main, run_job
from brutus.convert.conversion import ConversionError
from brutus.core.errors import BrutusError, InputError, SettingsError
from brutus.core.settings.training_jobs import ConvertSettings, ExtractSettings
from brutus.formats.treebank.converted import read_treebank
from brutus.formats.treebank.joining import read_sources
from brutus.model.folder import load_model
from brutus.spark.maxent import fit_on_cluster
from brutus.training.jobs import conversion, shards
from brutus.training.jobs.conversion import convert_treebank
from brutus.training.jobs.extraction import extract_features
from brutus.training.maxent.engines import fit_on_driver
from tests.corpus.folders import parts, with_cores
from tests.servers import copy_folder

# No pointer covers "too", so that the identifier has something to turn down.
TREE = "( (S (NP-SBJ (NNS {})) (VP (VBD {}) (NP (DT the) (NNS {})){} (RB too)) (. .)))\n"
POINTERS = "news.mrg {} 1 gold {}.01 vp--a 0:1-ARG0 1:0-rel 2:1-ARG1{}\n"
TIMES = {"": "", " (NP-TMP (NN today))": " 4:1-ARGM-TMP"}


@pytest.fixture
def corpus(tmp_path):
    """The folder of 36 trees and their PropBank pointers."""
    slots = ["Crews", "Troops", "Farmers"], ["shut", "cut"], ["roads", "lines", "canals"], TIMES
    rows = list(product(*slots))
    pointers = (POINTERS.format(n, row[1], TIMES[row[3]]) for n, row in enumerate(rows))
    folder = tmp_path / "corpus"
    folder.mkdir()
    (folder / "news.mrg").write_text("".join(TREE.format(*row) for row in rows))
    (folder / "prop.txt").write_text("".join(pointers))
    return folder


def convert(corpus, output, cluster=None, **settings):
    settings = ConvertSettings(str(corpus), str(output), propbank=str(corpus), **settings)
    return convert_treebank(settings, cluster)


def test_from_trees_in_s3_to_a_scored_model(spark, bucket, corpus, tmp_path, capsys):
    trees, treebank, features, model = (f"{bucket}/{name}" for name in "abcd")
    copy_folder(corpus, trees)
    config = tmp_path / "train.yaml"
    config.write_text(f"input: {features}\noutput: unused\nfeatures: [ccg, parg, mapping]\n")
    arguments = ["--input", trees, "--propbank", trees, "--output", treebank]
    assert run_job("convert_treebank", arguments) == 0
    assert run_job("extract_features", ["--input", treebank, "--output", features]) == 0
    assert run_job("train_model", ["--config", str(config), "--output", model]) == 0
    assert "fitted to 36 verbs; the model needs: ccg\n" in capsys.readouterr().out
    assert run_job("train_model", ["--config", str(config), "--output", model]) == 2
    assert "add --overwrite" in capsys.readouterr().err

    derivations = tmp_path / "half.auto"
    lines = storage.read_bytes(f"{treebank}/part-00000.auto").splitlines(keepends=True)
    derivations.write_bytes(b"".join(lines[:36]))
    scoring = ["evaluate", treebank, "--model", model]
    assert main([*scoring, "--parses", str(derivations), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["sentences"], report["without_parse"]) == (36, 18)
    for scores in report["given_predicates"], report["end_to_end"]:
        assert (scores["overall"]["precision"], scores["overall"]["recall"]) == (100, 50)
        assert scores["headwords"] == scores["overall"]
    assert main([*scoring, "--parses", treebank]) == 0
    assert "Overall 90 0 0 100.00 100.00 100.00" in " ".join(capsys.readouterr().out.split())
    assert main(scoring) == 1
    assert "has no parser; give derivations with --parses" in capsys.readouterr().err


def test_the_jobs_fit_a_labeler_to_a_parser_and_its_encoder_s_scores(
    spark, corpus, tmp_path, capsys
):
    treebank, features, model = (str(tmp_path / name) for name in "abc")
    convert(corpus, treebank)
    extracting = ["--input", treebank, "--output", features, "--parser"]
    assert run_job("extract_features", [*extracting, "ccg"]) == 1
    assert "the model ccg has no parser" in capsys.readouterr().err
    assert run_job("extract_features", [*extracting, "news"]) == 0
    assert run_job("train_model", ["--input", features, "--output", model]) == 2
    assert "give --parser" in capsys.readouterr().err
    assert run_job("train_model", ["--input", features, "--output", model, "--parser=news"]) == 0

    identifier = load_model(model).steps["identifier"]
    weights = dict(
        zip(identifier.measures, identifier.weights[len(identifier.index.keys) :, 0], strict=True)
    )
    assert weights["encoder_inside"] > weights["encoder_outside"]
    [sentence] = brutus.load(model).label("Miners cut the cables.")
    roles = {argument.role: argument.text for argument in sentence.propositions[0].arguments}
    assert roles == {"ARG0": "Miners", "ARG1": "the cables"}


def test_an_executors_error_is_one_line(spark, corpus, tmp_path, capsys):
    (corpus / "prop.txt").write_text("news.mrg 0 1\n")
    arguments = ["--input", corpus, "--propbank", corpus, "--output", tmp_path / "out"]
    assert run_job("convert_treebank", list(map(str, arguments))) == 1
    [message] = capsys.readouterr().err.splitlines()
    assert f"{corpus}/prop.txt, line 1: expected a file" in message


@pytest.mark.parametrize("classes", [2, 3])
def test_spark_ml_finds_the_drivers_weights(spark, classes):
    random = np.random.default_rng(0)
    rows = csr_matrix((random.random((60, 5)) < 0.4).astype(np.float32))
    labels = random.integers(classes, size=60, dtype=np.int32)
    expected = fit_on_driver(rows, labels, 2.0, 100)
    assert fit_on_cluster(spark, rows, labels, 2.0, 100) == pytest.approx(expected, abs=0.01)


def test_the_folder_keeps_unconverted_sentences_and_their_roles(corpus, tmp_path, monkeypatch):
    def all_but_troops(sentence, raw, convert=conversion.convert):
        if sentence.words[0] == "Troops":
            raise ConversionError("no rule fits")
        return convert(sentence, raw)

    monkeypatch.setattr(conversion, "convert", all_but_troops)
    report = convert(corpus, tmp_path / "out")
    assert report.outcomes == {"converted": 24, "kept without a derivation": 12}
    sources = read_sources(str(corpus), str(corpus))
    for read, source in zip(read_treebank(f"{tmp_path}/out/*.auto"), sources, strict=True):
        assert (read.tree, read.propositions) == (
            source.sentence.tree,
            source.sentence.propositions,
        )
        assert (read.derivation is None) == (read.words[0] == "Troops")
    extracted = extract_features(ExtractSettings(f"{tmp_path}/out", f"{tmp_path}/features"))
    assert extracted.outcomes == {"extracted": 24, "skipped: no derivation": 12}


def test_a_large_file_is_shared_out_with_nothing_lost(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 500)
    convert(corpus, tmp_path / "out", with_cores(3))
    ids = [sentence.id for sentence in read_treebank(str(tmp_path / "out"))]
    assert len(parts(tmp_path / "out")) == 3 * 2
    assert sorted(ids) == sorted(f"news.{number}" for number in range(1, 37))


def test_rejects_are_listed_and_too_many_fail_the_job(corpus, tmp_path):
    trees, output = corpus / "news.mrg", tmp_path / "out"
    trees.write_text(trees.read_text().replace(")))\n", "))\n", 1))
    with pytest.raises(BrutusError, match=r"news\.mrg, line 1: malformed tree"):
        convert(corpus, output)
    with pytest.raises(InputError, match="did not succeed"):
        list(read_treebank(str(output)))
    assert convert(corpus, output, max_rejected_percent=5).outcomes["converted"] == 35
    assert json.loads((output / "_rejects").read_text())["line"] == 1


def test_roles_for_another_corpus_are_refused(corpus, tmp_path):
    (corpus / "news.mrg").rename(corpus / "sport.mrg")
    with pytest.raises(InputError, match="has roles for none of the trees"):
        convert(corpus, tmp_path / "out")


def test_a_failed_overwrite_leaves_the_finished_run(corpus, tmp_path):
    convert(corpus, output := tmp_path / "out")
    (corpus / "news.mrg").write_text("( (S (NP")
    with pytest.raises(BrutusError, match="_staged-_rejects"):
        convert(corpus, output, overwrite=True)
    assert len(list(read_treebank(str(output)))) == 36


@pytest.mark.parametrize("begun", [False, True])
def test_a_killed_job_can_be_started_again(corpus, tmp_path, begun):
    output = tmp_path / "out"
    if begun:
        convert(corpus, output)
        (output / "_SUCCESS").unlink()
        (output / "_staged-part-00009.auto").write_text("half")
    name = "part-00000.auto" if begun else "manifest"
    storage.write_bytes(output / f"_{name}-unfinished-{'0a' * 16}", b"half")
    convert(corpus, output)
    names = ["_SUCCESS", "_manifest", "_rejects", "part-00000.auto", "part-00000.gold_conll"]
    assert sorted(file.name for file in output.iterdir()) == names


def test_only_our_own_files_are_ever_replaced(corpus, tmp_path):
    output = tmp_path / "out"
    convert(corpus, output)
    with pytest.raises(SettingsError, match="add --overwrite"):
        convert(corpus, output)
    with pytest.raises(SettingsError, match="holds the input"):
        convert(output, output, overwrite=True)
    (output / "part-00007.auto").write_text("left by a run with more cores")
    convert(corpus, output, overwrite=True)
    assert not (output / "part-00007.auto").exists()
    (output / "notes.txt").write_text("mine")
    with pytest.raises(SettingsError, match=r"notes\.txt, which this job did not write"):
        convert(corpus, output, overwrite=True)
    assert len(list(read_treebank(str(output)))) == 36


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("_manifest", '"format_version": 1', '"format_version": 2', "version 2 is newer"),
        ("_manifest", "part-00000.auto", "part-00001.auto", "part-00001.auto is missing"),
        ("part-00000.auto", "Farmers", "Men", "bytes, but was written with"),
        ("part-00000.auto", "Farmers", "Growers", "does not match its .gold_conll"),
    ],
)
def test_a_damaged_or_newer_folder_is_refused(corpus, tmp_path, name, old, new, cause):
    convert(corpus, tmp_path / "out")
    file = tmp_path / "out" / name
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        list(read_treebank(str(tmp_path / "out")))


def test_a_converted_ccgbank_gets_its_trees_by_file_name(data, tmp_path):
    shutil.copy(data / "samples/ccgbank/wsj_0001.converted.auto", tmp_path / "wsj_0001.auto")
    first, _ = read_treebank(str(tmp_path))
    assert [proposition.roleset for proposition in first.propositions] == ["join.01"]
    folder = data / "samples/ccgbank"
    sentences = list(read_treebank(f"{folder}/wsj-10.auto", trees=str(folder)))
    assert [sentence.views for sentence in sentences] == [{"ccg", "cfg"}] * 10
