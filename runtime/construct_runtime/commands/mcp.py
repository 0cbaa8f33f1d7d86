"""`construct mcp`"""

import asyncio

import click


@click.command()
def command() -> None:
    """Serve Construct's tools over MCP, on standard input and output.

    A host starts this itself: `construct sync` registers it.
    """
    from construct_runtime.mcp_runs import close_runs
    from construct_runtime.mcp_server import serve

    try:
        asyncio.run(serve())
    finally:
        close_runs()
