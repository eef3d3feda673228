"""Rollkeeper."""
