"""The public value types. Their names, fields and field order are part of the released API."""

from collections.abc import Awaitable, Callable, Sequence
from enum import StrEnum

from tinyjuice.base.record import Record

# A host's own function that shortens prose. A policy gives its name, as `module:function`.
MlCallback = Callable[[str], str | Awaitable[str | None] | None]


class ContentKind(StrEnum):
    JSON = "json"
    CODE = "code"
    LOG = "log"
    SEARCH = "search"
    DIFF = "diff"
    HTML = "html"
    PLAIN_TEXT = "plain_text"


class ContentHint(Record):
    """What the caller knows about some content. `query` ranks search results."""

    mime: str | None = None
    extension: str | None = None
    source_tool: str | None = None
    query: str | None = None
    explicit: ContentKind | None = None


class CompressOptions(Record):
    """Switches and floors of the router; docs/library.md explains each."""

    router_enabled: bool = True
    ccr_enabled: bool = True
    search_enabled: bool = True
    code_enabled: bool = True
    html_enabled: bool = True
    ml_text_enabled: bool = False
    min_bytes_to_compress: int = 2048
    ccr_min_tokens: int = 500
    max_inline_chars: int | None = None


class CompressInput(Record):
    """Content, with the command that printed it if there is one."""

    content: str
    hint: ContentHint | None = None
    command: str | None = None
    argv: Sequence[str] | None = None
    exit_code: int | None = None
    kind: ContentKind | None = None
    original_bytes: int | None = None


class CompressOutput(Record):
    """A view and its footer or, when not `applied`, the content unchanged and the reason."""

    body: str
    reason: str
    original_bytes: int
    footer: str = ""
    applied: bool = False
    lossy: bool = False
    content_kind: ContentKind = ContentKind.PLAIN_TEXT
    compressor: str = "none"
    rule_id: str | None = None
    ccr_token: str | None = None
    # The original's lines that the view leaves out, as (first, last), counted from 1.
    gaps: tuple[tuple[int, int], ...] = ()

    @property
    def text(self) -> str:
        """What the model should get: the body, then the footer on its own line."""
        return f"{self.body}\n{self.footer}" if self.footer else self.body

    @property
    def compacted_bytes(self) -> int:
        return len(self.text.encode("utf-8", "surrogatepass"))
