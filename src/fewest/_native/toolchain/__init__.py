"""From a kernel's Python source to a call of its machine code.

source --compiler.py, with Numba--> bitcode --loader.py, with LLVM--> machine code for this CPU
       when the package is built           on first use, then cached
"""
