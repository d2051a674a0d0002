"""The links to itself that GitHub's API puts in every object: half of a reply, and seldom read."""

from tinyjuice.compressors.json.values import Object, Value, inline, key_text

_NOISE_KEYS = frozenset(("node_id", "avatar_url", "gravatar_id", "_links"))
# With fewer, they were probably asked for by name.
_MIN_LINKS = 3
_MAX_LINK_CHARS = 2000


def remove(root: Value) -> list[str]:
    """Take the links out of `root`, and return each as `path: value`."""
    dropped: list[str] = []
    _remove(root, "", dropped)
    return dropped


def _remove(value: Value, path: str, dropped: list[str]) -> None:
    if len(path) > _MAX_LINK_CHARS:
        return
    if isinstance(value, list):
        for position, item in enumerate(value):
            _remove(item, f"{path}[{position}]", dropped)
    elif isinstance(value, Object):
        links = _links(value)
        dropped += [f"{path}.{line}" for line in links.values()]
        value.members = [pair for i, pair in enumerate(value.members) if i not in links]
        if value.key_lines:
            value.key_lines = [line for i, line in enumerate(value.key_lines) if i not in links]
        for key, inner in value.members:
            _remove(inner, f"{path}.{key_text(key, '.[')}", dropped)


def _links(found: Object) -> dict[int, str]:
    if all(key != "node_id" for key, _ in found.members):
        return {}
    links = {
        position: f"{key_text(key)}: {text}"
        for position, (key, value) in enumerate(found.members)
        if _is_link(key, value) and (text := inline(value, _MAX_LINK_CHARS))
    }
    return links if len(links) >= _MIN_LINKS else {}


def _is_link(key: str, value: Value) -> bool:
    if key != "url" and not key.endswith("_url"):
        return key in _NOISE_KEYS
    is_api = isinstance(value, str) and (value.startswith("https://api.") or "/api/v3/" in value)
    return is_api or key in _NOISE_KEYS
