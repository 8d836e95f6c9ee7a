"""Work that follows a reply: deadlines, live boards and tier roles."""
