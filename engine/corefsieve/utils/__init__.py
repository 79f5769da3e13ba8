"""Domain-independent helpers: arrays, JIT compilation, files, Unicode and progress bars."""
