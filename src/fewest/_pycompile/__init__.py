"""A user's Python functions to LLVM, and on to machine code. `docs/architecture.md` has the outline."""
