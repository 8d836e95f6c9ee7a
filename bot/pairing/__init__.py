"""Who plays whom, and who has won: a file for each event format, and what they share.

It is pure: it reads no database and no clock, and is never random. Entrants are ids, in the order of their seeds.
"""
