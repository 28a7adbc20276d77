"""What an arbiter needs beyond the verdict: remedies, claims, the result, and certificates."""
