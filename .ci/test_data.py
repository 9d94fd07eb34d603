"""Published inputs with their answers, where a copy lies beside the checkout."""

import pytest
from conftest import CHECKOUT, Run

DATA = CHECKOUT.parent / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="there is no reference data")


@pytest.mark.parametrize(
    "name", sorted(str(path.relative_to(DATA)) for path in DATA.glob("*/*.in"))
)
def test_answers(tremaux: Run, name: str) -> None:
    cases = DATA / name
    problem = cases.parent.name
    settings = ["--set=goal=blank-first"] if problem == "tiles" else []
    assert tremaux("solve", problem, cases, *settings) == cases.with_suffix(".out").read_text()


@pytest.mark.parametrize(("task", "problem"), [("solve", "clique"), ("count", "cover")])
def test_published_figures(tremaux: Run, task: str, problem: str) -> None:
    for line in (DATA / problem / "expected.tsv").read_text().splitlines():
        name, figure = line.split("\t")
        assert tremaux(task, problem, DATA / problem / name) == f"{figure}\n"


def test_sudoku_counts(tremaux: Run) -> None:
    puzzles = DATA / "sudoku" / "tdoku_test_puzzles.txt"
    counts = [line.split(":")[1] for line in puzzles.read_text().split()]
    assert tremaux("count", "sudoku", puzzles).split() == counts
