"""Classifiers that follow scikit-learn's estimator contract.

What they learn is held in NumPy arrays whose names end in `_`, so a model is saved without pickle.
"""
