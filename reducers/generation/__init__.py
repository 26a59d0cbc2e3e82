"""Prototype generation: methods that make new points. One method to a file."""
