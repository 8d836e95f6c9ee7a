"""Speed, as ratios within one run: `make bench`. docs/performance.md gives the method."""
