"""Stake games for `verify` to try."""

from referee.games.sampling import player_tags, samples_from_play

sample_tags = player_tags
samples = samples_from_play
