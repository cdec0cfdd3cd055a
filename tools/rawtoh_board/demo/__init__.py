"""A local hub, a simulated board, and a web page that plays with both."""
