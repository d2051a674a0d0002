"""The official client, on a program that it starts."""

import os

from tests.support import TINYJUICE


def connect(*command, **options):
    """A client of `tinyjuice mcp`, which is a proxy if there is a command."""
    from mcp import Client, StdioServerParameters

    arguments = ["mcp", *(["--", *map(str, command)] if command else [])]
    server = StdioServerParameters(command=TINYJUICE, args=arguments, env=dict(os.environ))
    return Client(server, **options)


async def text_of(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result
    return "\n".join(block.text for block in result.content)
