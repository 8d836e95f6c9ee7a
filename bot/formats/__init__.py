"""Files and typed text, to and from plain rows."""
