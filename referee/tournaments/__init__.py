"""An event's pairings, standings and findings."""
