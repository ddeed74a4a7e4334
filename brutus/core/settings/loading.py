"""Settings from a YAML file and from flags."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
import yaml

from brutus.core.errors import SettingsError


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The base of every group of settings. An unknown key is an error."""


def load_settings[Group: Settings](
    group: type[Group], config: str | None, flags: Mapping[str, object]
) -> Group:
    """The group's defaults, then the file's keys, then the flags that were given."""
    try:
        keys = (yaml.safe_load(Path(config).read_bytes()) if config else None) or {}
    except (OSError, yaml.YAMLError) as error:
        raise SettingsError(f"{config}: cannot read the configuration: {error}") from error
    if not isinstance(keys, dict):
        raise SettingsError(f"{config}: write the configuration as `key: value` lines")
    given = {key: value for key, value in flags.items() if value is not None}
    try:
        return msgspec.convert(keys | given, group)
    except msgspec.ValidationError as error:
        known = ", ".join(group.__struct_encode_fields__)
        raise SettingsError(f"{config or 'settings'}: {error}. The keys are: {known}") from error
