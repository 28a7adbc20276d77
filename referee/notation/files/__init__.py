"""Files to records: unpacking, decoding, and cutting the text into one record for each game."""
