import matplotlib
from hypothesis import HealthCheck, settings

matplotlib.use("agg")
# There is no deadline, because a first call compiles.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# One worker compiles the library for the contract tests while the others run files that compile
# little, so that no function is compiled twice. The longest file follows.
FIRST_FILES = [
    "test_contract.py",
    "test_faults.py",
    "test_whole_run.py",
    "test_paper.py",
    "test_reruns.py",
]


def pytest_collection_modifyitems(items):
    ranks = {name: rank for rank, name in enumerate(FIRST_FILES)}
    items.sort(key=lambda item: ranks.get(item.path.name, len(ranks)))
