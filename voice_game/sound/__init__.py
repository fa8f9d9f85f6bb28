"""The microphone, the loudspeaker and the synthetic voice."""
