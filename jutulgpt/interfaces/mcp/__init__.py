"""The MCP server, for other coding agents."""
