"""What an arbiter needs beyond the verdict: rulings, claims, certificates and repairs."""
