"""The study's two trials. They import different estimators, so each has its own source hash."""
