"""The simulators behind one protocol, and the supervisor of their workers."""
