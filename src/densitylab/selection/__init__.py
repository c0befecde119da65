"""The features and the model of the method `selector`. The study trains it with this same code."""
