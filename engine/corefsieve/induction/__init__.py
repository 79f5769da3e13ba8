"""Mine readable rules from a pack's errors on annotated documents, and fit a pack in one step."""
