"""The words on the cards: the decks, the lists that users bring, and how words sound."""
