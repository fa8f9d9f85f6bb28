"""A language is a folder of data: what can be said, what the referee answers, and the deck."""
