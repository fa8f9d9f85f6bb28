"""Live play: the real clock, devices, screens and terminal around the referee."""
