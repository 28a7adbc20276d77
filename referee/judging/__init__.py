"""The steps from a transcript to a verdict. `referee/check.py` puts them in order."""
