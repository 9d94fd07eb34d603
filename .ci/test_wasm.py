"""The library as WebAssembly, in node: the recipe of the manual, and all that reads a clock."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import CHECKOUT

TARGET = "wasm32-unknown-unknown"
TARGET_DIR = Path(os.environ.get("CARGO_TARGET_DIR", CHECKOUT / "target")).resolve()
CORE = ["model/**/*", "engine/**/*", "run/**/*", "search", "search/*", "tools/estimate"]

CLOCK_USERS = """
#[wasm_bindgen]
pub fn reports_until_the_time_limit() -> u32 {
    let mut reports = 0;
    let stop = Search::new(&Queens(24))
        .time_limit(Duration::from_millis(200))
        .on_progress(Duration::from_millis(10), |_| reports += 1)
        .count()
        .stop();
    assert_eq!(stop, Some(tremaux::Stop::TimeLimit));
    reports
}

#[wasm_bindgen]
pub fn estimated_seconds() -> f64 {
    let search = Search::new(&Queens(20)).time_limit(Duration::from_millis(200));
    search.estimate(tremaux::Task::Count { limit: None }).seconds.mean
}

#[wasm_bindgen]
pub fn listed_until_the_time_limit() -> usize {
    let listed: Vec<_> =
        Search::new(&Queens(20)).time_limit(Duration::from_millis(200)).solutions().collect();
    assert!(matches!(listed.last(), Some(Err(tremaux::Stop::TimeLimit))));
    listed.len()
}
"""


def recipe(language: str) -> str:
    section = (CHECKOUT / "docs/recipes.md").read_text().partition("## A search in a web page")[2]
    return re.findall(rf"```{language}\S*\n(.*?)```", section, re.DOTALL)[0]


@pytest.fixture(scope="module")
def crate(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("queens")
    package = '[package]\nname = "queens"\nedition = "2024"\n'
    patch = f"[patch.crates-io]\ntremaux.path = '{CHECKOUT}'\n"
    (folder / "Cargo.toml").write_text(package + recipe("toml") + patch)
    # The command `wasm-bindgen` must be of the same version as the library.
    shutil.copy(CHECKOUT / "Cargo.lock", folder)
    (folder / "src").mkdir()
    (folder / "src/lib.rs").write_text(recipe("rust") + CLOCK_USERS)
    build = ["cargo", "build", "--quiet", "--release", "--target", TARGET]
    subprocess.run([*build, "--target-dir", TARGET_DIR], cwd=folder, check=True)
    module = TARGET_DIR / TARGET / "release/queens.wasm"
    subprocess.run(["wasm-bindgen", "--target=web", "--out-dir", folder, module], check=True)
    return folder


def node(crate: Path, script: str) -> str:
    """Runs a page's script. Node cannot fetch a file, so the module is loaded beforehand."""
    load = """
        import { readFileSync } from "node:fs";
        import * as wasm from "./queens.js";
        wasm.initSync({ module: readFileSync("queens_bg.wasm") });
    """
    (crate / "package.json").write_text('{"type": "module"}')
    (crate / "page.js").write_text(load + script)
    done = subprocess.run(
        ["node", "page.js"], cwd=crate, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_recipe_lets_other_work_run(crate: Path) -> None:
    page = """
        const document = { title: "" };
        let turns = 0;
        const other = setInterval(() => turns++);
    """
    end = "clearInterval(other); console.log(turns, document.title);"
    turns, answer = node(crate, page + recipe("js") + end).strip().split(maxsplit=1)
    assert answer == "365596 solutions"
    assert int(turns) > 2


def test_the_core_takes_no_clock_from_std() -> None:
    """That one panics here, and the compiler cannot tell: elsewhere it is the same type."""
    files = [file for name in CORE for file in CHECKOUT.glob(f"src/{name}.rs")]
    pattern = re.compile(r"std::time::[^;]*Instant")
    assert files and not [file for file in files if pattern.search(file.read_text())]


@pytest.mark.parametrize(
    "function", ["reports_until_the_time_limit", "estimated_seconds", "listed_until_the_time_limit"]
)
def test_a_clock_is_there(crate: Path, function: str) -> None:
    assert float(node(crate, f"console.log(wasm.{function}());")) > 0
