"""Games in progress: the library's `Game`, and the score sheet of the desk's Board tab."""
