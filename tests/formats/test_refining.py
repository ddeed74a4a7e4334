import pytest

from brutus.core.errors import InputError, SettingsError
from brutus.formats.output.aliases import alias_key, load_aliases
from brutus.formats.output.records import record_dicts
from brutus.formats.output.refining import Refiner
from brutus.formats.output.table import proposition_table
from tests.records import argument, batch, record, refusal, roads, verb


def refined(*records, **options):
    return record_dicts(Refiner(**options).refine(batch(roads(), *records)[1:]))


def test_aliases_rename_mentions_arguments_and_speakers_and_count_an_actor_once():
    aliases = {"the kremlin": "Moscow", "MOSCOW": "Russia", "Ana Ortíz": "Minister Ortiz"}
    [found] = refined(refusal(), aliases=aliases)
    meet = found["propositions"][1]
    assert [a["names"] for a in meet["arguments"]] == [["Minister Ortiz"], ["Russia"], []]
    assert (meet["speaker"]["name"], found["mentions"][0]["name"]) == ("Russia", "Minister Ortiz")


def test_an_alias_stands_for_a_whole_name_only():
    assert refined(refusal(), roads(), aliases={"Ortiz": "Luis Ortiz"}) == [refusal(), roads()]


def test_records_with_no_names_are_reported(caplog):
    list(Refiner({"a": "b"}).batches([batch(roads(), refusal(), roads(status="foreign"))]))
    assert "could not apply to 1 sentences" in caplog.text


def test_a_list_of_actors_is_read_as_a_spreadsheet_saves_it(tmp_path):
    sheet = "\ufeffActors;;\r\n\r\nName;Note;Alias\r\nUnited  States;;U.S.\r\n;;\r\nChad;;\r\n"
    (tmp_path / "actors.csv").write_text(sheet, newline="")
    aliases = load_aliases(tmp_path / "actors.csv")
    found = [aliases[alias_key(name)] for name in ("US", "UNITED STATES", "chad")]
    assert found == ["United States", "United States", "Chad"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Bush,George Bush\nbush,Jeb Bush", 'line 3: "bush" stands for both'),
        ("Burma,Myanmar\nMyanmar,Burma", "line 2: .* circle"),
        ("Burma,", 'line 2: "Burma" has no name'),
    ],
)
def test_a_list_that_contradicts_itself_is_refused(tmp_path, rows, message):
    (tmp_path / "actors.csv").write_text(f"alias,name\n{rows}\n")
    with pytest.raises(InputError, match=message):
        load_aliases(tmp_path / "actors.csv")


@pytest.mark.parametrize(
    ("least", "table", "roles"),
    [
        (0, "propositions", [["ARG0"], ["ARG0", "ARG1", "ARGM-TMP"]]),
        (0.7, "propositions", [["ARG0"], ["ARG0", "ARG1"]]),
        (0.8, "propositions", [["ARG0"]]),
        (0.8, "arguments", [["ARG0"], ["ARG0"]]),
        (1, "propositions", []),
    ],
)
def test_doubtful_labels_are_dropped(least, table, roles):
    [found] = refined(refusal(), min_confidence=least, table=table)
    assert [[a["role"] for a in p["arguments"]] for p in found["propositions"]] == roles


@pytest.mark.parametrize(("confidence", "antecedent"), [(0.9, 0), (0.1, None)])
def test_an_antecedent_still_points_to_its_argument(confidence, antecedent):
    left = verb(
        3,
        "leave.01",
        argument("ARGM-TMP", 0, 1, confidence=0.1),
        argument("ARG0", 1, 2, confidence=confidence),
        argument("R-ARG0", 2, 3, antecedent=1),
    )
    _, found = refined(
        roads(), record("Then pilots who left", left), min_confidence=0.5, table="arguments"
    )
    assert found["propositions"][0]["arguments"][-1]["antecedent"] == antecedent


def test_a_row_still_names_a_parent_that_was_dropped():
    sentence = refusal()
    sentence["propositions"][0]["arguments"][0]["confidence"] = 0.1
    [row] = proposition_table(Refiner(None, 0.5).refine(batch(sentence))).to_pylist()
    assert (row["verb"], row["parent_verb"]) == ("meet", "refused")


@pytest.mark.parametrize("least", [80, -0.1, float("nan")])
def test_a_confidence_that_is_no_probability_is_refused(least):
    with pytest.raises(SettingsError, match="from 0 to 1"):
        Refiner(min_confidence=least)
