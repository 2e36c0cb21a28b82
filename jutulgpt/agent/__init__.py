"""The graph, its nodes, the request readers and model access."""
