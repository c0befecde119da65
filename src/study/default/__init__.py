"""The paper's examples and description of the default estimator; `leaderboard` evaluates it."""
