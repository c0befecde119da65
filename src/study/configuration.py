"""Validates config.yaml before any work starts, and resolves its values for each run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators

from study import densities, method_registry

RUNS = ("quick", "full")

type Config = Mapping[str, Any]

_FORMAT_CHECKER = FormatChecker([])
# JSON Schema accepts 100.0 as an integer, and `range` does not.
_TYPE_CHECKER = Draft202012Validator.TYPE_CHECKER.redefine(
    "integer", lambda _, value: type(value) is int
)
_Validator = validators.extend(Draft202012Validator, type_checker=_TYPE_CHECKER)


class ConfigError(ValueError):
    """The configuration is not valid. The message names the invalid keys."""


def validate_config(config: Config, schema_directory: Path) -> None:
    """Raise `ConfigError` unless `config` matches the schemas in `schema_directory`.

    There, config.yaml describes the top level, and every other file the section of its name.
    """
    sections = {
        path.stem: yaml.safe_load(path.read_text("utf-8"))
        for path in schema_directory.glob("*.yaml")
    }
    schema = sections.pop("config")
    schema["properties"] |= sections
    schema["required"] += sorted(sections)
    errors = _Validator(schema, format_checker=_FORMAT_CHECKER).iter_errors(config)
    if messages := [_format_error(error) for error in errors]:
        raise ConfigError("\n".join(["The configuration is not valid:", *messages]))


def resolve_run_config(config: Any, run: str) -> Any:
    """Copy `config`, replacing every ``{quick: ..., full: ...}`` with the value for `run`."""
    if not isinstance(config, Mapping):
        return config
    if set(config) == set(RUNS):
        return config[run]
    return {key: resolve_run_config(value, run) for key, value in config.items()}


def _format_error(error: ValidationError) -> str:
    """Format `error` as an indented line that starts with the invalid key."""
    key = error.json_path.removeprefix("$").removeprefix(".")
    return f"  {key or 'top level'}: {error.cause or error.message}"


@_FORMAT_CHECKER.checks("density", raises=ValueError)
def _check_density(name: Any) -> bool:
    """Raise `ValueError` if `name` is an unknown density. The schema checks its type."""
    return not isinstance(name, str) or bool(densities.get_module_name(name))


@_FORMAT_CHECKER.checks("method", raises=ValueError)
def _check_method(entry: Any) -> bool:
    """Raise `ValueError` if `entry` names an unknown method or option."""
    entry = entry if isinstance(entry, Mapping) else {"method": entry}
    options = entry.get("options")
    option_names = options if isinstance(options, Mapping) else ()
    method_registry.check_method(entry.get("method", ""), option_names)
    return True
