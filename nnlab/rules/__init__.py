"""The rules, as scikit-learn estimators. Each gives a query one score per class, and the smallest wins.

A good order to read in: ``base`` (what all rules share), ``votes`` (KNN), ``training`` (the search), ``maps``.
"""
