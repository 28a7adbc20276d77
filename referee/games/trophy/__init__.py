"""La course au trophée: a lap of the rim, with overtaking only at marked squares."""
