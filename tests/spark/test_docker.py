"""What can be checked of docker/ without an engine."""

import re
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]


def test_the_image_copies_what_exists_and_does_not_run_as_root():
    recipe = (ROOT / "docker/Dockerfile").read_text()
    copied = {
        name for line in re.findall(r"^COPY (.*) \S+$", recipe, re.M) for name in line.split()
    }
    admitted = re.findall(r"^!(.*)", (ROOT / "docker/Dockerfile.dockerignore").read_text(), re.M)
    assert copied == set(admitted) and all((ROOT / name).exists() for name in copied)
    assert int(re.findall(r"^USER (\d+)", recipe, re.M)[-1]) > 0


def test_the_image_turns_telemetry_off_before_it_labels():
    recipe = (ROOT / "docker/Dockerfile").read_text()
    assert re.search(r"^ENV .*ORT_DISABLE_TELEMETRY=1(?s:.*)^RUN .*brutus label", recipe, re.M)


def test_every_published_port_is_on_localhost():
    services = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert ports and all(port.startswith("127.0.0.1:") for port in ports)
