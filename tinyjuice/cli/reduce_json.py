"""`tinyjuice reduce-json`: tokenjuice's protocol, one request in and one response out."""

import json
from typing import Annotated

import typer

from tinyjuice.base.text import to_bytes
from tinyjuice.cli import reduction_flags as flags
from tinyjuice.cli.common import read_input, refuse


def reduce_json(
    file: Annotated[str, typer.Argument(help="The request, or - for standard input.")] = "-",
    classifier: Annotated[str, typer.Option(help="Use the rule with this id.")] = "",
    raw: flags.Raw = False,
    no_omit: flags.NoOmit = False,
    max_inline_chars: flags.MaxInlineChars = None,
    max_input_bytes: Annotated[
        int | None, typer.Option(min=1, help="Refuse a larger request.")
    ] = None,
    store: flags.Store = False,
    store_dir: flags.StoreDir = "",
    trace: flags.Trace = False,
    no_stats: flags.NoStats = False,
    source: flags.Source = "",
) -> None:
    """Reduce one tool call given as JSON, with tokenjuice's request and response fields."""
    from tinyjuice.cli.tokenjuice import request, response

    text = read_input(file)
    if max_input_bytes and len(to_bytes(text)) > max_input_bytes:
        refuse(f"the request is past --max-input-bytes {max_input_bytes}")
    options = flags.options(
        no_stats,
        classifier=classifier,
        raw=raw,
        noOmit=no_omit,
        maxInlineChars=max_inline_chars,
        store=store,
        storeDir=store_dir,
        trace=trace,
    )
    try:
        asked = request.parse(text, options)
        reply = response.fields(asked, request.compress("reduce-json", asked))
    except (request.RequestError, LookupError, OSError) as error:
        refuse(str(error))
    print(json.dumps(reply, indent=2))
