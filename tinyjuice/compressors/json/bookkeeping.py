"""Members that a known API adds for its own sake: half of a reply, and seldom read."""

from tinyjuice.compressors import kubernetes_fields
from tinyjuice.compressors.json.values import Object, Value, objects_in
from tinyjuice.view.job import Job

_LINK_KEYS = frozenset(("node_id", "avatar_url", "gravatar_id", "_links"))
# With fewer, they were probably asked for by name.
_MIN_LINKS = 3


def leave_out(root: Value, job: Job) -> list[str]:
    """Take such members out of `root`, and return what the view calls them."""
    names = []
    if '"node_id"' in job.text and sum(map(_leave_out_links, objects_in(root))):
        names.append("API links and node ids")
    keys = [key for key in kubernetes_fields.BOOKKEEPING if f'"{key}"' in job.text]
    if keys and job.reading.has_option("--show-managed-fields"):
        keys = [key for key in keys if key != kubernetes_fields.MANAGED_FIELDS]
    for key in keys:
        if sum(_leave_out_of_metadata(found, key) for found in objects_in(root)):
            names.append(key)
    return names


def _leave_out_links(found: Object) -> bool:
    """GitHub puts links to itself in every object."""
    if "node_id" not in found.keys:
        return False
    links = {key for _, key, value in found.members() if _is_link(key, value)}
    if len(links) >= _MIN_LINKS:
        found.leave_out(links)
    return len(links) >= _MIN_LINKS


def _is_link(key: str, value: Value) -> bool:
    if key != "url" and not key.endswith("_url"):
        return key in _LINK_KEYS
    is_api = isinstance(value, str) and (value.startswith("https://api.") or "/api/v3/" in value)
    return is_api or key in _LINK_KEYS


def _leave_out_of_metadata(found: Object, key: str) -> bool:
    holder = found.get("metadata")
    if key == kubernetes_fields.LAST_APPLIED and isinstance(holder, Object):
        holder = holder.get("annotations")
    if not isinstance(holder, Object) or key not in holder.keys:
        return False
    holder.leave_out([key])
    return True
