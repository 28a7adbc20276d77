"""`referee verify`: what Z3 can prove of the rules, and engine against formal statement."""
