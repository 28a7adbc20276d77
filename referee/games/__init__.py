"""An engine for each family of games, behind the one protocol of `protocol.py`.

Nothing here does I/O, calls Z3 or formats a report.
"""
