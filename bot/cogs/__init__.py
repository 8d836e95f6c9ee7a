"""Slash commands and button handlers: parse, call a service, reply."""
