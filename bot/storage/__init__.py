"""All of the bot's SQL. A function that reads or writes a table takes a connection that is inside a transaction."""
