"""The command line, the chat, MCP and the Python API."""
