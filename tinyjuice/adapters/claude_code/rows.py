"""A conversation as the host hands it to a mod, and the same with stubs in it.

The host gives it in two forms. `rows` are its own records, one for each block of a reply and each
result. `sent` is the provider's form. A compaction is answered with rows: the index of one that
stays, or a new one. A new row holds only text, and loses what the host had attached to the old one.
"""

from collections.abc import Iterator, Mapping

from tinyjuice.adapters import Json
from tinyjuice.conversation import Call, Message, Result

# How the host introduces what the user typed during a turn. It attaches that to a result.
_USER_INTERJECTION = "The user sent a new message"
_THINKING = ("thinking", "redacted_thinking")


class Rows:
    def __init__(self, rows: list[Json], sent: list[Json]) -> None:
        self._rows = rows
        self._replies = [_blocks(one) for one in sent if one["role"] == "assistant"]
        self._attached = dict(_attachments(rows, sent))

    def messages(self) -> list[Message]:
        return [
            Message(
                row["role"],
                row["text"],
                tuple(Call(u["tool_use_id"], u["tool"], u["input"]) for u in row["toolUses"]),
                tuple(self._result(one, row) for one in row["toolResults"]),
            )
            for row in self._rows
        ]

    def _result(self, result: Json, row: Json) -> Result:
        # One result cannot be replaced without the others in its row.
        can_be_rebuilt = all(one["tool_use_id"] in self._attached for one in row["toolResults"])
        is_error = bool(result.get("isError"))
        return Result(result["tool_use_id"], result["text"], is_error, is_text=can_be_rebuilt)

    def with_stubs(
        self, results: Mapping[str, str], arguments: Mapping[str, object]
    ) -> list[int | Json]:
        """Thinking is left out, since the provider refuses it once the text before it changes."""
        answer: dict[int, int | Json] = {n: n for n in range(len(self._rows))}
        for n in self._thinking_rows():
            del answer[n]
        for n, row in enumerate(self._rows):
            if any(one["tool_use_id"] in results for one in row["toolResults"]):
                rebuilt = [self._with_stub(one, results) for one in row["toolResults"]]
                answer[n] = row | {"toolResults": rebuilt}
        for reply in self._rows_of_replies_with(arguments):
            rows = [self._rows[n] for n in reply]
            uses = [use for row in rows for use in row["toolUses"]]
            for n in reply[1:]:
                answer.pop(n, None)
            answer[reply[0]] = {
                "role": "assistant",
                "text": "\n".join(row["text"] for row in rows if row["text"]),
                "toolUses": [
                    use | {"input": arguments.get(use["tool_use_id"], use["input"])} for use in uses
                ],
            }
        return [answer[n] for n in sorted(answer)]

    def _with_stub(self, result: Json, results: Mapping[str, str]) -> Json:
        text = results.get(call_id := result["tool_use_id"], result["text"])
        return result | {"text": "\n\n".join(filter(None, (text, self._attached[call_id])))}

    def _thinking_rows(self) -> list[int]:
        """Thinking and a server tool's blocks are both empty rows. Only their order tells which."""
        empty = [
            n
            for n, row in enumerate(self._rows)
            if row["role"] == "assistant" and not row["text"] and not row["toolUses"]
        ]
        kinds = [block["type"] for reply in self._replies for block in reply]
        kinds = [kind for kind in kinds if kind not in ("text", "tool_use")]
        if len(kinds) != len(empty):
            return empty
        return [n for n, kind in zip(empty, kinds, strict=True) if kind in _THINKING]

    def _rows_of_replies_with(self, call_ids: Mapping[str, object]) -> Iterator[list[int]]:
        """The host splits parallel calls from their results if only some of their rows are new.

        So a reply with one of these calls becomes a single row.
        """
        places = {
            use["tool_use_id"]: n for n, row in enumerate(self._rows) for use in row["toolUses"]
        }
        for reply in self._replies:
            ids = [block["id"] for block in reply if block["type"] == "tool_use"]
            is_plain = all(block["type"] in ("text", "tool_use", *_THINKING) for block in reply)
            if is_plain and any(one in call_ids for one in ids) and places.keys() >= set(ids):
                first, last = min(places[one] for one in ids), max(places[one] for one in ids)
                while self._is_assistants(first - 1):
                    first -= 1
                while self._is_assistants(last + 1):
                    last += 1
                yield list(filter(self._is_assistants, range(first, last + 1)))

    def _is_assistants(self, n: int) -> bool:
        return 0 <= n < len(self._rows) and self._rows[n]["role"] == "assistant"


def _blocks(holder: Json) -> list[Json]:
    content = holder.get("content") or []
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _attachments(rows: list[Json], sent: list[Json]) -> Iterator[tuple[str, str]]:
    """For each result that a new row can stand for, the text that the host sends after it.

    That may be a folder's CLAUDE.md or a reminder. A result is left out if an image or the user's
    own words come with it, or if the two forms disagree about it.
    """
    texts = {one["tool_use_id"]: one["text"].strip() for row in rows for one in row["toolResults"]}
    said = "\n".join(row["text"] for row in rows if row["role"] == "user")
    for message in sent:
        blocks = _blocks(message)
        results = [block for block in blocks if block["type"] == "tool_result"]
        beside = [
            block
            for block in (blocks if results else ())
            if block["type"] != "tool_result" and block.get("text", "\0").strip() not in said
        ]
        for result in results:
            parts = _blocks(result) + (beside if result is results[-1] else [])
            own = texts.get(result["tool_use_id"])
            if own is not None and all(part["type"] == "text" for part in parts):
                whole = "\n".join(part["text"] for part in parts).strip()
                if whole.startswith(own) and _USER_INTERJECTION not in whole[len(own) :]:
                    yield result["tool_use_id"], whole[len(own) :].strip()
