"""`tinyjuice mcp`: a server whose one tool is `retrieve`."""

from typing import IO

from tinyjuice.adapters import Json
from tinyjuice.adapters.payloads import object_at
from tinyjuice.base import limits
from tinyjuice.base.version import VERSION
from tinyjuice.mcp import retrieval_tool, wire

_TOOL = "retrieve"
# These open with `initialize`. The newest is first.
_HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
# In these each request names its version, and the client may ask `server/discover`.
_STATELESS_VERSIONS = ("2026-07-28",)
_VERSIONS = (*_STATELESS_VERSIONS, *_HANDSHAKE_VERSIONS)
_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_REQUIRED_META = (_VERSION_KEY, "io.modelcontextprotocol/clientCapabilities")
_IDENTITY = {"name": "tinyjuice", "version": VERSION}
_CAPABILITIES: Json = {"tools": {}}
_UNCACHED = {"ttlMs": 0, "cacheScope": "private"}

_PARSE_ERROR, _INVALID_REQUEST, _NO_SUCH_METHOD, _INVALID_PARAMS = -32700, -32600, -32601, -32602
_UNSUPPORTED_VERSION = -32022


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    for piece, is_whole in wire.pieces(requests):
        reply: object = None
        if is_whole and piece.strip():
            reply = _reply_to_line(piece)
        elif not is_whole and piece.endswith(b"\n"):
            why = f"The message has more than {limits.MAX_MCP_MESSAGE_BYTES} bytes."
            reply = _error({}, _INVALID_REQUEST, why)
        if reply:
            replies.write(wire.line_of(reply))
            replies.flush()


def _reply_to_line(line: bytes) -> object:
    message = wire.parse(line)
    if message is None:
        return _error({}, _PARSE_ERROR, "The line is not JSON in UTF-8.")
    if isinstance(message, list) and message:
        return list(filter(None, map(_reply, message)))
    return _reply(message)


def _reply(request: object) -> Json | None:
    if not isinstance(request, dict):
        return _error({}, _INVALID_REQUEST, "A message must be a JSON object.")
    if "id" not in request or "result" in request or "error" in request:
        return None
    if wire.id_of(request) is None:
        return _error({}, _INVALID_REQUEST, "A request's id must be a string or an integer.")
    params = object_at(request, "params")
    version = (meta := object_at(params, "_meta")).get(_VERSION_KEY)
    if version and version not in _VERSIONS:
        data = {"supported": _VERSIONS, "requested": version}
        return _error(request, _UNSUPPORTED_VERSION, "Unsupported protocol version", data=data)
    is_stateless = version in _STATELESS_VERSIONS or request.get("method") == "server/discover"
    if is_stateless and (missing := [key for key in _REQUIRED_META if key not in meta]):
        return _error(request, _INVALID_PARAMS, f"`_meta` lacks {' and '.join(missing)}.")
    result: Json
    match request.get("method"):
        case "initialize":
            asked = params.get("protocolVersion")
            agreed = asked if asked in _HANDSHAKE_VERSIONS else _HANDSHAKE_VERSIONS[0]
            result = {"protocolVersion": agreed, "capabilities": _CAPABILITIES}
            result["serverInfo"] = _IDENTITY
        case "server/discover":
            result = {"supportedVersions": _VERSIONS, "capabilities": _CAPABILITIES}
            result |= _UNCACHED | {"_meta": {wire.SERVER_KEY: _IDENTITY}}
        case "ping":
            # Some clients refuse any field in this result.
            return {"jsonrpc": "2.0", "id": request["id"], "result": {}}
        case "tools/list":
            result = {"tools": [retrieval_tool.definition(_TOOL)], **_UNCACHED}
        case "tools/call" if params.get("name") == _TOOL:
            result = retrieval_tool.run(_TOOL, object_at(params, "arguments"))
        case "tools/call":
            return _error(request, _INVALID_PARAMS, f"The only tool here is {_TOOL}.")
        case _:
            return _error(request, _NO_SUCH_METHOD, "Method not found")
    return wire.answer(request, result)


def _error(request: Json, code: int, message: str, **more: object) -> Json:
    error = {"code": code, "message": message, **more}
    # MCP, unlike JSON-RPC, leaves out an id that is not known.
    return {"jsonrpc": "2.0", **({"id": request["id"]} if request else {}), "error": error}
