"""What wolf and sheep shares with Halma: two sides, no captures, and PDN."""
