"""A local web page for editing rules beside their results."""
