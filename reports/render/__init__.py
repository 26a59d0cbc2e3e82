"""One module to a format. Renderers only format and escape."""
