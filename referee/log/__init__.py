"""The verdict log: its schema, its writer and its queries."""
