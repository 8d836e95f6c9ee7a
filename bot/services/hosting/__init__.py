"""The host's use cases, which span servers."""
