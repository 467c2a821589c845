"""The three engines behind the `argument_graph` factory."""
