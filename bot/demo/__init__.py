"""The real bot in a simulated Discord, with a made-up club."""
