"""The clocks of a game: what the record says, the time that was left, and a fallen flag."""
