"""Every command, button, form and autocomplete, timed in a small club, a large one and one at the limits."""
