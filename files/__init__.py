"""Private plumbing: bytes to text, text to a grid, cells to numbers, and safe writing."""
