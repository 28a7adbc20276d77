"""`export`: selects legal games, drops copies, and writes clean PDN."""
