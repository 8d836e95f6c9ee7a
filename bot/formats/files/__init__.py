"""Sheets, workbooks and PGN, to and from plain rows."""
