"""Le jeu de dada: horses, two dice, and no overtaking."""
