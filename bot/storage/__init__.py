"""All SQL. Functions take a connection that is already inside a transaction."""
