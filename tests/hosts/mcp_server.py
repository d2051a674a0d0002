"""An MCP server on standard input and output whose one tool prints a test log."""

import json
import sys

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAE"
    "hQGAhKmMIQAAAABJRU5ErkJggg=="
)
SCHEMA = {
    "type": "object",
    "properties": {"tests": {"type": "number"}, "image": {"type": "boolean"}},
}


def result(method, params):
    if method == "initialize":
        return {
            "protocolVersion": params["protocolVersion"],
            "capabilities": {"tools": {}, "resources": {}},
            "serverInfo": {"name": "demo", "version": "1"},
        }
    if method == "tools/list":
        return {"tools": [{"name": "report", "description": "A test log", "inputSchema": SCHEMA}]}
    if method == "resources/list":
        return {"resources": [{"uri": "demo://log", "name": "log"}]}
    if method == "resources/read":
        from logs import pytest_log

        return {
            "contents": [{"uri": params["uri"], "mimeType": "text/plain", "text": pytest_log()}]
        }
    if method == "tools/call":
        from logs import pytest_log

        content = [{"type": "text", "text": pytest_log(params["arguments"]["tests"])}]
        if params["arguments"].get("image"):
            content.append({"type": "image", "data": PIXEL, "mimeType": "image/png"})
        return {"content": content}
    return {}


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            answer = result(request["method"], request.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": answer}), flush=True)
