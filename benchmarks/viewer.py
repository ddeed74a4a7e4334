"""How long Chromium's main thread works to open a page of the viewer, and to answer a filter.

brutus export RECORDS --output page.html
python benchmarks/viewer.py page.html
"""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

VIEWS = {
    "first search": "search=police",
    "second search": "search=kill arrest troops",
    "name": "name=an",
    "unnamed parties": "parties=all",
    "all sentences": "view=sentences",
    "next page": "view=sentences&page=2",
    "overview": "",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    path = parser.parse_args().page.resolve()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def metric(name: str) -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(one["value"] for one in metrics if one["name"] == name)

        page.goto(path.as_uri(), timeout=0)
        print(
            f"{page.evaluate('sentences.length'):,} sentences, {path.stat().st_size / 1e6:.0f} MB"
        )
        print(
            f"open: {metric('ThreadTime'):.2f} s, {metric('JSHeapUsedSize') / 1e6:.0f} MB of heap"
        )
        for name, address in VIEWS.items():
            before = metric("ThreadTime")
            page.evaluate(
                "to => { location.hash = to; follow(); document.body.offsetHeight }", address
            )
            print(f"{name}: {metric('ThreadTime') - before:.2f} s")


if __name__ == "__main__":
    main()
