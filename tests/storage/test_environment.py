import os

import boto3
import pytest

from brutus.storage.environment import adopted, shareable_settings

SERVER = "http://127.0.0.1:9000"


@pytest.fixture
def profile(server_environment, tmp_path, monkeypatch):
    monkeypatch.setenv("AWS_CONFIG_FILE", str(tmp_path / "config"))
    return lambda lines: (tmp_path / "config").write_text(f"[default]\n{lines}\n")


def endpoint(service):
    return boto3.Session().client(service, region_name="us-east-1").meta.endpoint_url


def test_a_profiles_settings_are_shared_and_its_keys_are_not(profile):
    profile(f"endpoint_url = {SERVER}\nregion = eu-north-1\naws_secret_access_key = hush")
    assert shareable_settings() == {
        "AWS_ENDPOINT_URL_S3": SERVER,
        "AWS_DEFAULT_REGION": "eu-north-1",
    }


def test_an_endpoint_that_the_driver_ignores_is_not_shared(profile):
    profile(f"endpoint_url = {SERVER}\nignore_configured_endpoint_urls = true")
    assert shareable_settings() == {}


@pytest.mark.parametrize("variable", ["AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"])
def test_an_executor_uses_the_drivers_endpoint_for_s3_alone(profile, monkeypatch, variable):
    with monkeypatch.context() as driver:
        driver.setenv(variable, SERVER)
        settings = shareable_settings()
    before = dict(os.environ)
    with adopted(settings):
        assert endpoint("s3") == SERVER and endpoint("sts") != SERVER
    assert os.environ == before


def test_a_workers_own_address_for_the_server_wins(profile, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:9001")
    with adopted({"AWS_ENDPOINT_URL_S3": SERVER}):
        assert endpoint("s3") == "http://127.0.0.1:9001"
