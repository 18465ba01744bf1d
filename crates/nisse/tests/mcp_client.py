"""Calls `nisse mcp` through the official Python SDK, and prints what it heard: mcp_client.py NISSE CALLS [OPTION...]"""

import asyncio
import json
import os
import sys

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


async def main(nisse, calls, *options):
    server = StdioServerParameters(command=nisse, args=["mcp", *options], env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        tools = (await session.list_tools()).tools
        answers = [await session.call_tool(name, arguments) for name, arguments in json.loads(calls)]
    heard = {"tools": tools, "answers": answers}
    print(json.dumps(heard, default=lambda model: model.model_dump(mode="json", by_alias=True)))


asyncio.run(main(*sys.argv[1:]))
