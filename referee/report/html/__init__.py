"""Offline pages, and the JSON that their scripts draw."""
