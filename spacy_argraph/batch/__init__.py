"""Parsing many documents: in this process, in a pool or on Ray, always in order."""
