"""What organisers do to players, ladders, seasons, live boards and roles."""
