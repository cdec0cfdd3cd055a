"""Firmware that makes a board a module of a Rawtoh hub."""
