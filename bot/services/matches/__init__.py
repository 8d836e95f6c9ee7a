"""Entering, confirming, correcting and showing matches."""
