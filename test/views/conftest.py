import json
import shutil

import pytest

from support.bags import record
from support.commands import says


@pytest.fixture(scope="session")
def lion_bag(tmp_path_factory):
    return record(tmp_path_factory.mktemp("lion"))


@pytest.fixture(scope="session")
def hostile_names():
    return [
        "</script><script>window.hacked=1</script>",
        '<img src=x onerror="window.hacked=1">',
        '<a href="x">$\\frac{$ %{x} &amp; 獅',
    ]


@pytest.fixture
def hostile_scenario(scenario_file, hostile_names):
    events = [
        {"name": name, "distance": 3, "size": 0.5, "look": [0] * 2 * place + [1, 1]}
        for place, name in enumerate(hostile_names)
    ]
    robots = {"constructor": {}, "toString": {"pauses": [{"start": 2, "end": 4}]}}
    return scenario_file(json.dumps({"ticks": 9, "events": events, "robots": robots}))


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    playwright.expect.set_options(timeout=45_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def visit(browser):
    """Open a page. The test fails if it reports an error, or asks anyone else for anything."""
    context, faults = browser.new_context(), []
    context.set_default_timeout(45_000)

    def open_page(address, width=1200):
        page, home = context.new_page(), (address.partition("?")[0], "data:")
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(home) or faults.append(sent.url))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert not faults


@pytest.fixture
def visit_report(visit):
    """Open a bag's report, and wait until it is drawn."""

    def open_report(bag, width=1200):
        says(f"report {bag} -o {bag.parent / 'page.html'}")
        page = visit((bag.parent / "page.html").as_uri(), width)
        page.wait_for_selector("body[data-drawn]")
        return page

    return open_report
