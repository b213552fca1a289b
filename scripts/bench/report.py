"""Times `polya report` and the opening of its page in headless Chromium.

Runs are trained once into the work folder, with few sweeps, and reused.
"""

import argparse
import importlib.util
import json
import os
import random
import shutil
import statistics
import time
from pathlib import Path

from common import POLYA, hardware, table, table_row, timed

CASES = {
    "un": ("UN speeches", 100),
    "un-1000": ("UN speeches", 1000),
    "million": ("a million synthetic titles", 100),
}


def write_titles(path: Path) -> None:
    """Eight words each, from one of a hundred themes, with a date and a group."""
    draw = random.Random(1)
    themes = [[f"w{draw.randrange(20_000)}x" for _ in range(300)] for _ in range(100)]
    with path.open("w", encoding="utf-8") as out:
        for _ in range(1_000_000):
            text = " ".join(draw.choices(draw.choice(themes), k=8))
            date = f"{draw.randint(2016, 2023)}-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}"
            out.write(json.dumps({"text": text, "date": date, "desk": draw.randrange(20)}) + "\n")


def trained(case: str, work: Path, iterations: int) -> Path:
    run = work / f"report-{case}"
    if (run / "model.polya").exists():
        return run
    if case == "million":
        texts = work / "titles.jsonl"
        write_titles(texts)
    else:
        texts = Path(os.environ["POLYA_CORPORA"]) / "ungdc.jsonl.xz"
    timed(
        [
            POLYA,
            "train",
            texts,
            "-k",
            CASES[case][1],
            "--iterations",
            iterations,
            "--force",
            "-o",
            run,
        ]
    )
    return run


def seconds_to_open(page: Path, repeats: int) -> str:
    """From asking for the file to the first painted frame of the overview."""
    driver = shutil.which("chromedriver")
    if not driver or not importlib.util.find_spec("selenium"):
        return "missing"
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    for flag in ("--headless=new", "--no-sandbox", "--window-size=1280,900"):
        options.add_argument(flag)
    seconds = []
    with webdriver.Chrome(options=options, service=webdriver.ChromeService(driver)) as browser:
        for _ in range(repeats):
            browser.get("about:blank")
            start = time.perf_counter()
            browser.get(page.resolve().as_uri())
            browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
            seconds.append(time.perf_counter() - start)
    return f"{statistics.median(seconds):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--iterations", type=int, default=50, help="sweeps of training")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--work", type=Path, default=Path("build/bench"))
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)

    print(f"{hardware()}\n")
    print(table(["corpus", "K", "write, s", "peak MB", "page MB", "open, s"]), flush=True)
    for case in options.cases:
        run = trained(case, options.work, options.iterations)
        page = run.with_suffix(".html")
        runs = [timed([POLYA, "report", run, "-o", page]) for _ in range(options.repeats)]
        cells = [
            *CASES[case],
            f"{statistics.median(done.seconds for done in runs):.2f}",
            f"{max(done.peak_mb for done in runs):.0f}",
            f"{page.stat().st_size / 1e6:.1f}",
            seconds_to_open(page, options.repeats),
        ]
        print(table_row(cells), flush=True)


if __name__ == "__main__":
    main()
