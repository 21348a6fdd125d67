"""Classical planning tasks, in PDDL or SAS+.

expressions, formulas, pddl   text to a domain and a problem
joins, grounding              those to ground actions over atoms
mutexes, variables            those to a task over variables with finite domains, which `sas` reads directly
task, puzzle                  that to rules, and to a puzzle
"""
