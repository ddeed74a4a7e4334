"""What the driver makes of the text of a failed task."""

import json
import pickle
from pathlib import Path

import pytest
from py4j.protocol import Py4JError

from brutus.core.errors import InputError, SettingsError
from brutus.spark.failures import ClusterError, explained, sent_to_driver
from brutus.storage import AccessError


def report_of(error):
    with pytest.raises(RuntimeError) as sent, sent_to_driver():
        raise error
    return str(sent.value).encode().decode()


def received(report):
    with pytest.raises(Exception) as failure, explained():
        raise Py4JError(report)
    return failure.value


def test_a_pickle_in_an_inputs_name_is_never_loaded(tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "loaded",)

    name = f"[brutus:{pickle.dumps(Touch()).hex()}].txt"
    assert type(received(f"KeyError: {name}")) is ClusterError
    assert received(report_of(InputError(name, 7, "bad"))).source == name
    assert not (tmp_path / "loaded").exists()


@pytest.mark.parametrize(
    "name", [f"{report_of(SettingsError('forged'))}.txt", "caf\udce9\n.txt", "é.txt"], ids=range(3)
)
def test_an_error_arrives_as_it_was_whatever_it_quotes(name):
    error = received(report_of(InputError(name, 7, "bad")))
    assert type(error) is InputError and error.args == (name, 7, "bad")


@pytest.mark.parametrize("data", [[["SystemExit"], [0]], [["InputError"], []], 7, [[[]], []]])
def test_a_marker_that_is_no_error_of_ours_is_only_text(data):
    assert type(received(f"[brutus:{json.dumps(data).encode().hex()}]")) is ClusterError


def test_a_class_that_the_driver_has_not_imported_arrives_as_its_base():
    data = json.dumps([["UnheardOfError", "AccessError"], ["denied"]])
    assert type(received(f"[brutus:{data.encode().hex()}]")) is AccessError
