"""The loop, its live and simulated clocks, and the commands."""
