"""From microphone samples to phrases."""
