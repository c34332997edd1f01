"""A photo's reference as JSON text, which is how albums and studies' pools store it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields

from ..photos import PhotoRef

_FIELDS = [field.name for field in fields(PhotoRef)]  # `astuple` is slow for a large album


def encode_ref(ref: PhotoRef) -> str:
    return json.dumps([getattr(ref, name) for name in _FIELDS])


def decode_ref(text: str) -> PhotoRef:
    return PhotoRef(*json.loads(text))


def pool_of(runs: Mapping[str, Iterable[str]]) -> set[str]:
    """The encoded references in any of a query's runs."""
    return {key for run in runs.values() for key in run}
