"""Classification data: reading it, splitting it and preparing it for distances."""
