"""One engine a game, behind one small protocol. No I/O, no Z3, no layout."""
