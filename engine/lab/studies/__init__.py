"""Questions that people ask of blackjack. Each study returns its figures, and its `answer` in words."""
