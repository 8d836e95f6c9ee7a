"""Who plays whom, and who has won. Pure, and never random. Entrants are ids, listed in the order of their seeds."""
