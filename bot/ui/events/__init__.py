"""Replies about events."""
