"""The trace page and the report in headless Chromium, and the graph in Graphviz."""

import json
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from conftest import CHECKOUT, TREMAUX, Run
from playwright.sync_api import Browser, Page, sync_playwright

MAZES = CHECKOUT / "problems" / "samples" / "tempter.txt"
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
OPEN_MAZE = "5 6 19 S..... ..X... ...... ...... .....D"
SMALL_MAZE = "4 5 13 S.... ..X.. ..... ....D"
UNSOUND = """
use tremaux::{Cli, Rulebook};

fn main() -> std::process::ExitCode {
    let rules = Rulebook::<tremaux_problems::queens::Queens>::new().cut("rash", "", |_, _| true);
    Cli::new().plugin_with(rules.unwrap()).run()
}
"""

Show = Callable[..., None]


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """A page that must raise no error and load nothing but its own file."""
    size = {"width": 1280, "height": 800}
    page = browser.new_page(viewport=size, permissions=["clipboard-read", "clipboard-write"])
    errors: list[str] = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda asked: asked.url.startswith("file:") or errors.append(asked.url))
    yield page
    page.close()
    assert errors == []


@pytest.fixture
def show(tremaux: Run, page: Page, tmp_path: Path) -> Show:
    """Runs a command that writes a page, and opens that."""

    def run(words: str, text: str = "", status: int = 0) -> None:
        tremaux(*words.split(), "-o", "page.html", text=text, status=status)
        page.goto((tmp_path / "page.html").as_uri())

    return run


def numbers(text: str) -> list[int]:
    return [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", text)]


def whole_tree(tremaux: Run, words: str, text: str) -> list[dict]:
    """Every node of a search, with its `path` and its subtree's `size` and `goals`."""
    nodes = [json.loads(line) for line in tremaux(*words.split(), text=text).splitlines()]
    for node in nodes:
        path = nodes[node["parent"]]["path"] + (node["move"],) if node["depth"] else ()
        node.update(path=path, size=1, goals=int(node["outcome"] == "goal"))
    for node in nodes[:0:-1]:
        nodes[node["parent"]]["size"] += node["size"]
        nodes[node["parent"]]["goals"] += node["goals"]
    return nodes


def resize(page: Page, width: int, height: int) -> None:
    page.set_viewport_size({"width": width, "height": height})
    next_frame(page)


def next_frame(page: Page) -> None:
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def is_all_in_view(page: Page) -> bool:
    """Whether nothing needs sideways scrolling."""
    return page.evaluate("""() => document.documentElement.scrollWidth <= innerWidth &&
        [...document.querySelectorAll("td, th, code, button, canvas")]
            .every((part) => part.getBoundingClientRect().right <= innerWidth)""")


def tab_to(page: Page, selector: str) -> None:
    for _ in range(100):
        page.keyboard.press("Tab")
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab does not reach {selector}")


def selected(page: Page) -> int:
    """The selected node's id in the JSON Lines trace."""
    return int(page.get_attribute("#node", "data-id") or "") - 1


def test_keys_and_mouse_walk_the_tree(tremaux: Run, page: Page, tmp_path: Path) -> None:
    tremaux("trace", "queens", "--policy", "lookahead", "-o", "tree.html", text="6")
    page.goto((tmp_path / "tree.html").as_uri())
    for key in "ArrowDown", "ArrowRight", "ArrowDown":
        page.keyboard.press(key)
    assert page.inner_text("#path") == "Path: 2, 4"
    assert page.inner_text("#drawing").startswith(". Q . . . .\n. . . Q . .\n")
    page.keyboard.press("g")
    assert page.inner_text("#path") == "Path: 2, 4, 6, 1, 3, 5"
    assert "goal" in page.inner_text("#facts")

    page.click("#unfold")
    x, y = page.evaluate("tree.toScreen(nodes.find((node) => node.visits[0].rule !== null))")
    page.click("#tree", position={"x": x, "y": y})
    assert "cut by lookahead" in page.inner_text("#facts")
    page.click("#icicle", position={"x": 5, "y": 2})
    assert selected(page) == 0


def test_stepping_retraces_the_search(tremaux: Run, page: Page, tmp_path: Path) -> None:
    options = ["trace", "queens", "--task", "count", "--policy", "none"]
    nodes = [json.loads(line) for line in tremaux(*options, text="4").splitlines()]
    tour = [0]
    for node in nodes[1:]:
        while tour[-1] != node["parent"]:
            tour.append(nodes[tour[-1]]["parent"])
        tour.append(node["id"])
    tremaux(*options, "-o", "tree.html", text="4")
    page.goto((tmp_path / "tree.html").as_uri())
    for key, expected in (".", tour[1:]), (",", tour[-2::-1]):
        for node_id in expected:
            page.keyboard.press(key)
            assert selected(page) == node_id
    page.select_option("#speed", "1000")
    page.click("#play")
    page.wait_for_selector(f'#node[data-id="{len(nodes)}"]')


@pytest.mark.parametrize(
    ("problem", "policy", "text"),
    [
        ("tempter", "default", OPEN_MAZE),
        ("tempter", "classic,memo,strategy=lds", SMALL_MAZE),
        ("firenet", "default", "4 .X.. .... XX.. ...."),
        ("firenet", "none,strategy=deepen", "4 .X.. .... XX.. ...."),
    ],
)
def test_the_solutions_are_those_of_count(
    tremaux: Run, show: Show, page: Page, problem: str, policy: str, text: str
) -> None:
    count = int(tremaux("count", problem, text=text))
    show(f"trace {problem} --task count --policy {policy}", text)
    assert page.inner_text("#summary").startswith(f"{count:,} solutions")
    page.evaluate("select(whole.children.at(-1))")
    assert f"here and below, {count:,} solutions" in page.inner_text("#facts")


def test_the_legend_ranks_rules_by_their_cuts(show: Show, page: Page) -> None:
    words = "tempter --task count --policy all"
    show(f"trace {words}", OPEN_MAZE)
    command = [TREMAUX, "trace", *words.split(), "--stats"]
    stats = subprocess.run(command, input=OPEN_MAZE, capture_output=True, text=True).stderr
    rules = re.findall(r"^([a-z-]+) +\d+ +(\d+) +(\d+)$", stats, re.MULTILINE)
    expected = [(name, int(cuts), int(changes)) for name, cuts, changes in rules]
    rows = page.locator("#rules tr").all_inner_texts()
    assert rows[0].split() == ["rule", "cuts", "changes"]
    shown = [(row.split()[0], *numbers(row)) for row in rows[1:]]
    assert shown == sorted(expected, key=lambda rule: (-rule[1], -rule[2]))


@pytest.mark.parametrize("keep", [100_000, 50])
def test_the_costliest_failures_are_listed(tremaux: Run, show: Show, page: Page, keep: int) -> None:
    words = "trace queens --task count --policy none"
    nodes = whole_tree(tremaux, words, "9")
    failed = [node for node in nodes[1:] if not node["goals"] and nodes[node["parent"]]["goals"]]
    failed.sort(key=lambda node: -node["size"])
    show(f"{words} --keep {keep}", "9")
    sizes = numbers(" ".join(page.locator("#failures .figure").all_inner_texts()))
    assert sizes == [node["size"] for node in failed[:10]]
    tab_to(page, "#failures button")
    for key in "ArrowDown", "Enter":
        page.keyboard.press(key)
    assert page.inner_text("#path") == f"Path: {', '.join(failed[1]['path'])}"
    page.keyboard.press("x")
    assert page.inner_text("#path") == f"Path: {', '.join(failed[2]['path'])}"


def test_a_large_search_can_be_explored(show: Show, page: Page) -> None:
    show("trace queens --task count --policy none", "12")
    assert "of the 856,189 nodes are shown" in page.inner_text("#notices")
    assert 20_000 < page.evaluate("nodes.length") <= 100_001

    size = numbers(page.inner_text("#failures .figure"))[0]
    page.click("#failures button")
    assert f"{size:,} nodes here and below, no solution" in page.inner_text("#facts")
    page.keyboard.press("z")
    assert numbers(page.inner_text("#icicle-range"))[0] == size
    assert page.evaluate("icicle.bar(selected)[2] / icicle.canvas.clientWidth") == pytest.approx(1)
    page.keyboard.press("Escape")
    assert page.inner_text("#icicle-range") == "856,189 nodes"
    page.dblclick("#icicle", position={"x": 20, "y": 16})
    assert page.inner_text("#icicle-range").endswith("from depth 1")

    page.click("#unfold")
    page.hover("#tree")
    for _ in range(12):
        page.mouse.wheel(0, -500)
    next_frame(page)
    assert page.evaluate("tree.view.scale") >= 1
    assert 17 <= page.evaluate("tree.toScreen(nodes[2])[1] - tree.toScreen(nodes[1])[1]") <= 60
    page.keyboard.press("g")
    assert page.inner_text("#drawing").count("Q") == 12


def test_a_stopped_search_is_not_shown_as_failed(show: Show, page: Page) -> None:
    show("trace queens --task count --policy none --max-nodes 100", "12", status=3)
    assert page.inner_text("#summary").startswith("no solution so far")
    assert "no solution before its pass ended" in page.inner_text("#facts")
    page.keyboard.press("x")
    assert page.inner_text("#facts").endswith("here and below, no solution")


def test_a_subtree_folded_when_recorded_says_how_to_keep_it(show: Show, page: Page) -> None:
    show("trace queens --task count --policy none --keep 100", "8")
    assert "folded when recorded" in page.inner_text("#legend")
    assert "Folded when recorded" not in page.inner_text("#facts")
    page.evaluate("select(nodes.find(isUnrecorded))")
    option = re.search(r"Folded when recorded.*(--keep \d+)", page.inner_text("#facts"))[1]
    show(f"trace queens --task count --policy none {option}", "8")
    assert page.evaluate("nodes.length") == 2057 + 1
    assert page.inner_text("#notices") == ""


@pytest.mark.parametrize(("keep", "saver"), [(100_000, "B"), (2000, "B"), (2000, "A")])
def test_partings_are_ranked_by_nodes_saved(
    tremaux: Run, show: Show, page: Page, keep: int, saver: str
) -> None:
    words, policies = "trace tempter --task count", ["distance", "distance,colours,memo"]
    large, small = (whole_tree(tremaux, f"{words} --policy {p}", OPEN_MAZE) for p in policies)
    sizes = {node["path"]: node["size"] for node in large}
    savings = sorted((sizes[node["path"]] - 1 for node in small if node["size"] == 1), reverse=True)
    first, second = policies if saver == "B" else policies[::-1]
    show(f"{words} --policy {first} --policy {second} --keep {keep}", OPEN_MAZE)

    assert f"{saver} saves {len(large) - len(small):,} nodes" in page.inner_text("#saving")
    assert numbers(" ".join(page.locator("#partings .figure").all_inner_texts()))[:3] == savings[:3]
    page.keyboard.press("p")
    assert re.search(f"{saver}: (cut by|memo hit)", page.inner_text("#facts"))
    assert re.search(rf"saves {savings[0]:,} nodes \((cut by|memo hit)", page.inner_text("#facts"))
    assert page.evaluate("looksOf(selected).length") == 2
    page.keyboard.press("ArrowDown")
    assert f"{saver}: not entered" in page.inner_text("#facts")


def test_a_merged_trace_has_the_boards_and_memo_hits_of_both(show: Show, page: Page) -> None:
    show("trace tempter --task count --policy classic --policy classic,memo", OPEN_MAZE)
    assert "memo hit" in page.inner_text("#partings button")
    page.click("#partings button")
    assert page.evaluate("looksOf(selected).map((look) => look.name)") == ["branch", "memo hit"]

    puzzle = (CHECKOUT / "problems" / "samples" / "sudoku.txt").read_text()
    show("trace sudoku --policy none --policy default --max-nodes 2", puzzle, status=3)
    first, second = page.locator("#drawing pre").all_inner_texts()
    assert len(numbers(first)) < len(numbers(second))


def test_a_stopped_search_is_credited_with_no_saving(show: Show, page: Page) -> None:
    words = "trace tempter --task count --policy none --policy classic --max-nodes 20000"
    show(words, OPEN_MAZE, status=3)
    assert page.inner_text("#saving").startswith("B saves")
    assert "A saves" not in page.inner_text("#partings")


def test_a_solution_that_ties_is_no_dead_end(show: Show, page: Page) -> None:
    show("trace firenet --policy none", "2 .. ..")
    page.evaluate("select(nodes.find((node) => node.visits[0].outcome === 'weak_goal'))")
    assert "solution, but not good enough" in page.inner_text("#facts")
    assert "solution, but not good enough" in page.inner_text("#legend")


@pytest.mark.parametrize("policies", ["--policy none", "--policy none --policy default"])
def test_a_tall_board_is_shown_whole(show: Show, page: Page, policies: str) -> None:
    show(f"trace tempter {policies} --max-nodes 3", f"20 20 60 S{'.' * 398}D", status=3)
    page.keyboard.press("ArrowDown")
    drawing, panel = (page.locator(part).bounding_box() for part in ("#drawing", "#node"))
    assert drawing["y"] + drawing["height"] <= panel["y"] + panel["height"]


def test_keys_work_after_a_click(show: Show, page: Page) -> None:
    show("trace queens --task count --policy none", "6")
    page.click("#rewind")
    page.keyboard.press("Enter")
    assert page.evaluate("tree.shown.length") == 1
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Pause"
    page.wait_for_selector('#node:not([data-id="1"])')
    page.keyboard.press("Space")
    tab_to(page, "#rewind")
    page.keyboard.press("Enter")
    assert selected(page) == 0 and page.inner_text("#play") == "Play"


def test_each_button_has_a_listed_key(show: Show, page: Page) -> None:
    show("trace queens", "4")
    keys = page.evaluate("""[...document.querySelectorAll("nav button, footer button")]
        .map((made) => [...keyActions].find(([, action]) => action === made.onclick)?.[0])""")
    assert len(keys) > 10 and set(keys) <= set(page.locator("#keys kbd").all_inner_texts())


def test_the_trace_fits_any_window(show: Show, page: Page) -> None:
    show("trace tempter --task count --policy classic --policy all", SMALL_MAZE)
    page.keyboard.press("End")
    for width, height in (390, 800), (900, 500), (1400, 900):
        resize(page, width, height)
        tree, panel = (page.locator(part).bounding_box() for part in ("#tree", "#node"))
        x, y = page.evaluate("tree.toScreen(selected)")
        assert 0 < x < tree["width"] and 0 < y < tree["height"] and tree["width"] >= 390
        assert (panel["y"] >= tree["y"] + tree["height"]) == (width == 390)
        assert is_all_in_view(page)


def test_a_label_stays_text(tremaux: Run, page: Page, tmp_path: Path) -> None:
    name = '</script>"<img/src=x>\\N&lt;'
    for output in "tree.html", "tree.dot":
        tremaux("trace", "cover", "--policy=none", "-o", output, text=f"{name} b\n{name}\nb\n")
    page.goto((tmp_path / "tree.html").as_uri())
    page.keyboard.press("g")
    assert name in page.inner_text("#node") and page.locator("img").count() == 0
    drawn = subprocess.run(
        ["dot", "-Tjson", tmp_path / "tree.dot"], capture_output=True, check=True
    )
    assert len(json.loads(drawn.stdout)["edges"]) == 2


def test_the_report_has_its_tables_and_charts(tremaux: Run, show: Show, page: Page) -> None:
    show("compare tempter --policy none --policy classic --max-nodes 100000", MAZES.read_text())
    counts = {"#blocks table": 2, "#legend span": 2, "#worth .bar": 2}
    assert {part: page.locator(part).count() for part in counts} == counts
    assert page.evaluate("scatter.points.length") == len(tremaux("solve", "tempter", MAZES).split())
    assert page.is_hidden("#disagreements") and page.is_hidden("#gaps")
    slowest = page.input_value("#case")
    tab_to(page, "#scatter")
    for key in "ArrowLeft", "ArrowLeft":
        page.keyboard.press(key)
    assert page.input_value("#case") != slowest


def test_the_report_shows_nothing_for_a_case_that_it_lacks(show: Show, page: Page) -> None:
    show("compare queens --policy none --policy default", "4 5")
    page.fill("#case", "3")
    assert page.inner_text("#case-facts") == "The report has no case with this number."
    page.fill("#case", "2")
    assert "solved" in page.inner_text("#case-facts")
    assert " trace queens - " in page.inner_text("#case-facts code")
    assert "came from standard input" in page.inner_text("#case-facts")


def test_the_report_charts_the_gaps_of_unfinished_searches(
    tremaux: Run, show: Show, page: Page
) -> None:
    graph = tremaux("generate", "clique", "--size", 60)
    show("compare clique --policy none --policy default --max-nodes 40", graph)
    assert "primal integral" in page.locator("#blocks table").nth(1).inner_text()
    assert page.is_visible("#gaps") and page.locator("#gaps-legend > span").count() == 2
    assert re.search(r"unfinished; best \d+ after", page.inner_text("#case-facts"))


def run_copied(page: Page, within: str, folder: Path) -> int:
    """Copies a command by keyboard, runs it in a shell, and opens the page that it writes."""
    tab_to(page, f"{within} .copyable button")
    page.keyboard.press("Enter")
    page.wait_for_selector("text=Copied")
    command = page.evaluate("navigator.clipboard.readText()")
    status = subprocess.run(command, shell=True, cwd=folder, capture_output=True).returncode
    page.goto((folder / command.split()[-1]).as_uri())
    return status


def test_the_report_names_the_hard_cases(tremaux: Run, page: Page, tmp_path: Path) -> None:
    # Thinning the cases out would lose these two.
    name, hard = "it's $HOME.txt", {5_002: 9, 5_999: 8}
    (tmp_path / name).write_text("".join(f"{hard.get(case, 1)}\n" for case in range(1, 6_001)))
    options = ["--task", "count", "--policy", "none", "--policy", "lookahead", "--max-nodes", 3000]
    tremaux("compare", "queens", name, *options, "-o", "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    assert page.evaluate("scatter.points.length") == 6_000
    for article in page.locator("#hard-cases article").all():
        unfinished, slowest = article.locator(".cases").all()
        assert unfinished.locator("button").all_inner_texts() == ["5002"]
        assert "5999 (" in slowest.inner_text()
    assert run_copied(page, "#hard-cases", tmp_path) == 3
    assert page.inner_text("#title") == "queens, case 5002: count"
    assert "3,000 nodes" in page.inner_text("#summary")


def test_a_report_of_tuning_has_the_ranking_and_the_text(
    tremaux: Run, page: Page, tmp_path: Path
) -> None:
    printed = tremaux("compare", "tempter", MAZES, "--tune", "--budget", 1, "-o", "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    assert "no rule" in page.locator("#blocks table").first.inner_text()
    page.click("#tuned button")
    page.wait_for_selector("text=Copied")
    assert page.evaluate("navigator.clipboard.readText()") == printed.split()[-1]


def test_long_policies_push_no_column_out(show: Show, page: Page) -> None:
    long = "none," + "parity,distance,-parity,-distance," * 6 + "classic"
    show(f"compare tempter --policy {long} --policy none --max-nodes 100", MAZES.read_text())
    for width in 1280, 830, 390:
        resize(page, width, 800)
        assert is_all_in_view(page)


def test_the_report_shows_where_policies_disagree(page: Page, tmp_path: Path) -> None:
    (tmp_path / "main.rs").write_text(UNSOUND)
    (tmp_path / "Cargo.toml").write_text(f"""
        package = {{ name = "unsound", edition = "2024" }}
        bin = [{{ name = "unsound", path = "main.rs" }}]
        profile.test = {{ opt-level = 1, debug = false }}
        dependencies.tremaux.path = '{CHECKOUT}'
        dependencies.tremaux-problems.path = '{CHECKOUT / "problems"}'
    """)
    shutil.copy(CHECKOUT / "Cargo.lock", tmp_path)
    (tmp_path / "sizes").write_text("3 5 6")
    cargo = ["cargo", "run", "--profile", "test", "--target-dir", CHECKOUT / "target", "--"]
    words = "compare queens sizes --task count --policy rash --policy none -o report.html"
    assert subprocess.run(cargo + words.split(), cwd=tmp_path).returncode == 1

    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("#disagreements .cases button").all_inner_texts() == ["2", "3"]
    for key in "Tab", "ArrowRight", "Enter":
        page.keyboard.press(key)
    assert "On case 3 it gives 0, but none gives 4" in page.inner_text("#disagreements")
    assert run_copied(page, "#disagreements", tmp_path) == 0
    assert "cut by rash" in page.inner_text("#partings")
