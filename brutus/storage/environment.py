"""The AWS settings that a driver gives its executors, so that all reach the same S3 server."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

# Never the global AWS_ENDPOINT_URL, which would send a role's token to the S3 server as if to STS.
_ENDPOINT = "AWS_ENDPOINT_URL_S3"
_PROFILE_KEYS = {
    "AWS_DEFAULT_REGION": "region",
    "AWS_MAX_ATTEMPTS": "max_attempts",
    "AWS_RETRY_MODE": "retry_mode",
}


def shareable_settings() -> dict[str, str]:
    """This machine's endpoint, region and retry settings, from its variables or its profile.

    Credentials are never among them: each machine finds its own.
    """
    from botocore.configprovider import ConfiguredEndpointProvider  # slow to import
    from botocore.exceptions import BotoCoreError
    from botocore.session import Session

    session, profile, endpoint = Session(), {}, None
    with suppress(BotoCoreError):  # a broken profile is reported if S3 is used
        profile = session.get_scoped_config()
        if not session.get_config_variable("ignore_configured_endpoint_urls"):
            endpoint = ConfiguredEndpointProvider(session.full_config, profile, "s3").provide()
    settings = {name: os.getenv(name) or profile.get(key) for name, key in _PROFILE_KEYS.items()}
    return {name: value for name, value in (settings | {_ENDPOINT: endpoint}).items() if value}


@contextmanager
def adopted(settings: Mapping[str, str]) -> Iterator[None]:
    """Set another machine's settings for one task, as a worker goes on to other users' tasks.

    A worker's own S3 endpoint wins, since it may know the server by another address.
    """
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    if before.get(_ENDPOINT):
        os.environ[_ENDPOINT] = before[_ENDPOINT]
    try:
        yield
    finally:
        for name in settings:
            os.environ.pop(name, None)
        os.environ.update(before)
