"""The referee's voice and chimes."""
