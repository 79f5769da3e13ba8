"""Extract and prune mentions, choose their edges, and reconcile them with the user's annotations."""
