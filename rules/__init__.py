"""The shipped packs, one to a folder."""
