"""Matches, from report to result."""
