"""Reads PDN: tags, moves, and games as books print them.

>>> from referee.notation.pdn.lexicon import parse_move
>>> parse_move("28 x 19")
Written([28, 19], 'x')

`movetext.py` reads a game's moves into the values of `moves.py`. It takes the usual spellings with
the fast loops of `scanning.py`, and the rest with the patterns of `lexicon.py`.
`notation/pdn_entries.py` lists those values as entries.
"""
