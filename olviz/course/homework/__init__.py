"""Homework made of the exercises: sheets by seed or for a class, and the marking of a class."""
