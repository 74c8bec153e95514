"""Trains the learned estimator."""
