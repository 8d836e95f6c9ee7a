"""Use cases, shared by the cogs and the command line. One call is one transaction."""
