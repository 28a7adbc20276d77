"""Programs that play draughts over the Hub protocol, and the games between them."""
