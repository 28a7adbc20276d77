"""The steps from a transcript to a verdict. `judge.py` puts them in order."""
