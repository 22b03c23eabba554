"""Checking the options of an analysis."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from frontwatch.errors import FrontwatchError


def require(name: str, value: float, low: float, high: float = float("inf")) -> None:
    """Refuse an option that is outside `low` to `high`, or not a number."""
    if not low <= value <= high or value == float("inf"):
        allowed = f"at least {low:,}" if high == float("inf") else f"from {low:,} to {high:,}"
        raise FrontwatchError(f"--{name.replace('_', '-')} must be {allowed}, not {value}.")


def share_out(options: Mapping[str, Any], *kinds: type[Any]) -> list[dict[str, Any]]:
    """For each class of settings, the options that are its fields. One that fits none is refused."""
    names = [[field.name for field in fields(kind)] for kind in kinds]
    if unknown := sorted(set(options).difference(*names)):
        known = ", ".join(name for each in names for name in each)
        raise FrontwatchError(f"There is no option '{unknown[0]}'. Choose from: {known}.")
    return [{name: options[name] for name in each if name in options} for each in names]
