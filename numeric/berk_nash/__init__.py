"""Berk–Nash equilibrium of finite subjective MDPs (Esponda and Pouzo, 2016).

The search (`equations`, `homotopy`, `starts`, `refine`) is untrusted. Only `verify` accepts an equilibrium, and it
shares no equation with the search.
"""
