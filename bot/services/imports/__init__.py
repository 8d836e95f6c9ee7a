"""Reading a file into a plan, and saving it."""
