"""The report, used in headless Chromium as a reader would use it."""

import csv
import io
import json
import os
import shutil
from xml.etree import ElementTree

import pytest

if os.environ.get("CI") != "true":
    pytest.importorskip("selenium")

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

MARKUP = '</script><!--<img src=x onerror="document.title=1"><b id=made>&amp;'
VIEWS = ["topics", "topic/0", "trends", "trends/1", "documents", "document/0", "training", "word/a"]


class Page:
    def __init__(self, driver, downloads):
        self.driver = driver
        self.downloads = downloads
        self.address = None

    def open(self, file, view="", width=1280, scheme="light"):
        metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.driver.get("about:blank")
        self.address = file.as_uri()
        self.driver.get(f"{self.address}#{view}")

    def go(self, view):
        self.driver.get(f"{self.address}#{view}")
        self.settle()

    def settle(self):
        """A new view is drawn by an event that comes after the click."""
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((n) => n.textContent)"
        return self.driver.execute_script(script, selector)

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def press(self, *keys):
        self.driver.switch_to.active_element.send_keys(*keys)
        self.settle()

    def download(self, selector, name):
        self.click(selector)
        file = self.downloads / name
        WebDriverWait(self.driver, 20, 0.05).until(lambda _: file.exists() and file.stat().st_size)
        return file

    def requests(self):
        events = [json.loads(e["message"])["message"] for e in self.driver.get_log("performance")]
        sent = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
        ours = [p for p in sent if p["documentURL"].startswith("file:")]
        return [p["request"]["url"] for p in ours if p["type"] != "Document"]


@pytest.fixture(scope="module")
def driver():
    program = shutil.which("chromedriver")
    if not program and os.environ.get("CI") != "true":
        pytest.skip("chromedriver is not installed")
    assert program, "chromedriver is not installed"
    options = webdriver.ChromeOptions()
    for flag in ("headless=new", "no-sandbox", "disable-dev-shm-usage", "disable-component-update"):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options=options, service=Service(program)) as browser:
        yield browser


@pytest.fixture
def page(driver, tmp_path):
    """After each test, the page must have logged nothing and asked for nothing."""
    saving = {"behavior": "allow", "downloadPath": str(tmp_path)}
    driver.execute_cdp_cmd("Browser.setDownloadBehavior", saving)
    page = Page(driver, tmp_path)
    yield page
    driver.execute_script("localStorage.clear()")
    assert driver.get_log("browser") == []
    assert page.requests() == []


@pytest.fixture(scope="module")
def report(polya, sample_run, tmp_path_factory):
    file = tmp_path_factory.mktemp("report") / "report.html"
    polya("report", sample_run, "-o", file)
    return file


def report_on(polya, folder, records, *options, title="Test"):
    texts = folder / "texts.jsonl"
    texts.write_text("".join(json.dumps(record) + "\n" for record in records))
    polya("train", texts, "--iterations", 20, "-o", folder / "run", *options)
    polya("report", folder / "run", "-o", folder / "report.html", "--title", title)
    return folder / "report.html"


def best_words(polya, run, topic, *options):
    return [entry["word"] for entry in polya.json("topics", run, *options)[topic]["words"]]


def test_from_the_overview_to_a_topic_to_a_document(page, report, polya, sample_run):
    page.open(report)
    assert [text.split() for text in page.texts(".top-words")] == [
        best_words(polya, sample_run, topic) for topic in range(8)
    ]
    assert "quotes 240 documents" in page.find("#counts").text

    page.click("figure [data-topic='3']")
    bars = ".topic figure text.label"
    assert page.texts(bars) == best_words(polya, sample_run, 3, "-n", 20)
    page.find("#relevance").send_keys(Keys.HOME, Keys.RIGHT, Keys.RIGHT)
    assert page.texts(bars) == best_words(polya, sample_run, 3, "-n", 20, "--lambda", 0.2)

    typical = polya.json("docs", sample_run, "--topic", 3, "-n", 5)
    assert page.texts(".source a") == [document["id"] for document in typical]
    assert page.texts(".quote") == [document["excerpt"] for document in typical]
    marked = {word.lower().removesuffix("'s").rstrip("'") for word in page.texts("mark")}
    assert set() < marked <= set(best_words(polya, sample_run, 3, "-n", 30))

    page.click(".source a")
    assert page.find("h2").text == typical[0]["id"]
    assert f"{typical[0]['share']:.1%}" in page.texts("figure text")
    page.driver.back()
    page.settle()
    assert page.texts("h2") == ["3"]


def test_by_keyboard_alone(page, report, polya, sample_run):
    page.open(report)
    word = best_words(polya, sample_run, 5)[0]
    page.press("/")
    page.press(word.upper())
    assert page.texts(".word-rows .name")[0] == word
    for _ in range(20):
        page.press(Keys.TAB)
        if page.driver.switch_to.active_element.get_attribute("class") == "topic-link":
            break
    page.press(Keys.ENTER)
    assert page.texts("h2") == ["5"]
    page.find("#next").send_keys(Keys.ENTER)
    page.settle()
    page.press(Keys.ENTER)
    assert page.texts("h2") == ["7"]


def test_charts_show_the_exported_shares(page, report, polya, sample_run):
    exported = polya("export", sample_run, "shares", "--by", "year").stdout
    rows = [row for row in csv.DictReader(io.StringIO(exported)) if row["topic"] == "2"]
    page.open(report, "topic/2")
    tips = page.texts(".dot title")
    assert [tip.partition(":")[0] for tip in tips] == [row["year"] for row in rows]
    shown = [float(tip.split()[1].rstrip("%,")) for tip in tips]
    assert shown == pytest.approx([100 * float(row["mean"]) for row in rows], abs=0.051)

    page.click("#tabs a[href='#trends']")
    Select(page.find("select")).select_by_visible_text("theme")
    page.settle()
    assert "--by theme" in page.find("code").text


def test_names_go_back_to_the_command_line(page, report, polya, sample_run, tmp_path):
    name = '=Café, "中文" <b>'
    page.open(report, "topic/1")
    page.find("#name").send_keys(name)
    page.open(report)
    assert page.texts(".topic-rows .name") == [name]
    run = shutil.copytree(sample_run, tmp_path / "run")
    polya("name", run, page.download("#save-names", "topic-names.csv"))
    assert [topic["name"] for topic in polya.json("topics", run)[:3]] == ["", name, ""]


def test_a_saved_chart_stands_alone_in_light_colours(page, report):
    page.open(report, "topic/0", scheme="dark")
    assert page.find("body").value_of_css_property("background-color") == "rgba(19, 22, 25, 1)"
    file = page.download("figure button", "topic-0-words.svg")
    label = ElementTree.parse(file).find(".//{http://www.w3.org/2000/svg}text")
    assert (label.text, label.get("fill")) == (page.texts("text.label")[0], "rgb(29, 34, 40)")
    assert not any(part in file.read_text() for part in ("var(", "oklch", "class=", "href="))
    page.click("#theme")
    assert page.find("body").value_of_css_property("background-color") == "rgba(245, 245, 242, 1)"


def test_every_view_fits_a_phone(page, report):
    page.open(report, width=360)
    for view in [*VIEWS, "topic/99", "trends/9/x", "word/%E0%", "constructor"]:
        page.go(view)
        assert page.texts("h3"), view
        assert page.driver.execute_script("return document.documentElement.scrollWidth") <= 360, (
            view
        )


def test_markup_stays_text(page, polya, tmp_path):
    records = [
        {"id": MARKUP, "text": f"{MARKUP} pear plum {i}", MARKUP: MARKUP + "ab"[i % 2]}
        for i in range(6)
    ]
    file = report_on(polya, tmp_path, records, "-k", 2, "--keep-numbers", title=MARKUP)
    polya("name", tmp_path / "run", 0, MARKUP)
    polya("report", tmp_path / "run", "-o", file, "--title", MARKUP)
    page.open(file)
    for view in VIEWS:
        page.go(view)
        assert (page.texts("img, #made"), page.driver.title) == ([], MARKUP)
    page.go("document/0")
    assert page.texts("h2, .quote") == [MARKUP, records[0]["text"]]


def test_chinese_and_arabic(page, polya, tmp_path):
    texts = ["😀经济发展很快，市场需求增长。", "المكتبة الجديدة فيها كتب كثيرة عن التاريخ."]
    page.open(report_on(polya, tmp_path, [{"text": text} for text in texts * 5], "-k", 2))
    page.find("#search").send_keys("市场")
    page.settle()
    assert set(page.texts("mark")) == {"市场"}
    page.go("document/1")
    assert page.texts(".quote") == [texts[1]]
    assert page.find(".quote").value_of_css_property("direction") == "rtl"
    assert "المكتبة" in page.texts("mark")


def test_a_long_document_shows_the_words_beyond_its_opening(page, polya, tmp_path):
    records = [{"text": "greetings " * 50 + "harvest " * 200 + "plough " * 100}] * 5
    page.open(report_on(polya, tmp_path, records, "-k", 1), "topic/0")
    assert "harvest" not in page.texts(".quote")[0]
    assert page.texts(".keywords bdi") == ["harvest, plough, greetings"]


@pytest.mark.parametrize("topics", [1, 2, 12])
def test_one_two_and_empty_topics(page, polya, tmp_path, topics):
    records = [{"text": text, "year": 2000 + i} for i, text in enumerate(["pear plum"] * 3 + [""])]
    page.open(report_on(polya, tmp_path, records, "-k", topics, "--fixed-priors"))
    assert len(page.texts(".topic-rows li")) == topics
    assert 1 <= len(page.texts(".disc")) <= 6
    for view in VIEWS + [f"topic/{topic}" for topic in range(topics)]:
        page.go(view)
        assert "NaN" not in page.find("main").get_attribute("innerHTML"), view


@pytest.mark.parametrize("source", [["", "--no-text"], ["model.polya"]])
def test_without_documents(page, report, polya, sample_run, tmp_path, source):
    file = tmp_path / "public.html"
    polya("report", sample_run / source[0], *source[1:], "-o", file)
    for private in ("doc001", "climate+", '"2005"', "thrilled", str(sample_run), "sample.jsonl"):
        assert private in report.read_text()
        assert private not in file.read_text()
    page.open(file)
    for view in VIEWS:
        page.go(view)
    assert page.texts("#tabs a") == ["Topics", "Training"]
    assert "no document text" in page.find("#footer").text


def test_a_run_without_text_claims_to_quote_none(page, polya, sample_run, tmp_path):
    polya("export", sample_run, "mallet-state", "-o", tmp_path / "state.gz")
    polya("import-mallet", tmp_path / "state.gz", "-o", tmp_path / "run")
    assert "quotes" not in polya("report", tmp_path / "run", "-o", tmp_path / "page.html").stderr
    page.open(tmp_path / "page.html")
    page.go("documents")
    assert "quotes" not in page.find("body").text
    assert "lists all 240 documents" in page.find("#footer").text
