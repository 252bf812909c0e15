"""Putting claims through the engines, on local cores or a cluster."""
