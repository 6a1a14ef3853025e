"""The rules, as scikit-learn estimators. Each gives a query one score per class, and the smallest wins."""
