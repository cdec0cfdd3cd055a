"""Enrollment and the connection to the hub. Knows no add-on."""
