"""What members see: embeds, buttons, and the way an interaction is answered."""
