"""Finds copies and near-copies."""
