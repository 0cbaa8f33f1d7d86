"""The MCP server, on standard input and output."""

import asyncio
import json
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from construct_evaluator import __version__
from construct_runtime.embedded.envelope import answer, envelope, error_data
from construct_runtime.embedded.fields import request_schema
from construct_runtime.errors import unknown
from construct_runtime.mcp_tools import TOOLS


async def _list_tools(context: Any, params: Any) -> types.ListToolsResult:
    return types.ListToolsResult(
        tools=[
            types.Tool(
                name=verb.name,
                description=verb.description,
                input_schema=request_schema(verb.fields),
                annotations=types.ToolAnnotations(read_only_hint=verb.read_only),
            )
            for verb in TOOLS
        ]
    )


async def _call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
    verbs = {verb.name: verb for verb in TOOLS}
    if params.name in verbs:
        response = await asyncio.to_thread(answer, verbs[params.name], params.arguments, "mcp")
    else:
        response = envelope(error_data(unknown("unknown-tool", "tool", params.name, verbs)), "mcp", [])
    text = json.dumps(response, ensure_ascii=False, separators=(",", ":"))
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=text)],
        structured_content=response,
        is_error=bool(response["data"].get("error")),
    )


async def serve() -> None:
    server: Server[Any] = Server(
        "construct", version=__version__, on_list_tools=_list_tools, on_call_tool=_call_tool
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
