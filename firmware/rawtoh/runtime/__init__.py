"""Loads add-ons and routes calls and events between them and the link."""
