"""An organiser's care of players, ladders, seasons and displays."""
