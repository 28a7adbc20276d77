"""The board, for drawing."""

from referee.games.stepping.scene import MenScene

scene = MenScene
