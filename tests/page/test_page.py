"""Drives the page that `--html` writes in headless Chromium. BOGORVM names the binary."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Chrome, ChromeOptions, ChromeService, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

ROOT = Path(__file__).resolve().parents[2]
DEADLOCK = "java-samples/Deadlock.java"
LOST_UPDATE = "java-samples/LostUpdate.java"
RACE = ("tests/page/Tally.java", "--races", "error")
WORD_COUNT = "tests/cases/concurrent/ForkedWordCountBug.java"
CURRENT_STEP = "#lanes [aria-selected=true]"


class Page:
    def __init__(self, browser: Chrome, folder: Path) -> None:
        self.browser = browser
        self.folder = folder

    def check(self, *arguments: str) -> Path:
        file = self.folder / f"{Path(arguments[0]).stem}.html"
        command = [os.path.abspath(os.environ["BOGORVM"]), "check", "--html", str(file), *arguments]
        result = subprocess.run(command, check=False, cwd=ROOT, capture_output=True, text=True, timeout=300)
        assert file.exists(), result.stdout + result.stderr
        self.browser.get(file.as_uri())
        return file

    def emulate(self, width: int, scheme: str, height: int = 900) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)

    def all(self, selector: str) -> list[WebElement]:
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector: str) -> WebElement:
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector: str) -> list[str]:
        return [str(element.get_property("textContent")) for element in self.all(selector)]

    def text(self, selector: str) -> str:
        return str(self.one(selector).get_property("textContent"))

    def press(self, *keys: str) -> None:
        ActionChains(self.browser).send_keys(*keys).perform()

    def tab_to(self, selector: str) -> None:
        for _ in range(40):
            self.press(Keys.TAB)
            if self.browser.switch_to.active_element in self.all(selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    def line(self) -> str:
        return self.text("#source .current .spacer").strip()

    def is_in_sight(self, selector: str, within: str) -> bool:
        inner, outer = self.one(selector).rect, self.one(within).rect
        return bool(outer["y"] <= inner["y"] <= outer["y"] + outer["height"] - inner["height"])

    def is_between_sides(self, selector: str, within: str) -> bool:
        inner, outer = self.one(selector).rect, self.one(within).rect
        return bool(outer["x"] <= inner["x"] <= outer["x"] + outer["width"] - inner["width"])

    def cut_off(self, selector: str) -> list[str]:
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((it) => it.scrollWidth > it.clientWidth + 1 || it.scrollHeight > it.clientHeight + 1)
            .map((it) => it.textContent)"""
        return list(self.browser.execute_script(script, selector))

    def go_to(self, *words: str) -> None:
        """Goes to the first step whose row has all of these."""
        self.press(Keys.HOME)
        while not all(word in self.text(CURRENT_STEP) for word in words):
            assert self.text("#counter") != "The failure", f"no step has {words}"
            self.press(Keys.RIGHT)

    def reload_at(self, address: str) -> None:
        WebDriverWait(self.browser, 10).until(lambda _: self.browser.current_url.endswith(address))
        self.browser.refresh()

    def is_dark(self) -> bool:
        red = self.one("body").value_of_css_property("background-color").split("(")[1].split(",")[0]
        return int(red) < 128


@pytest.fixture(scope="session")
def browser() -> Iterator[Chrome]:
    options = ChromeOptions()
    options.binary_location = "/usr/bin/chromium"
    # Chromium's sandbox does not start as root, which is what containers run as.
    for argument in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage"):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with Chrome(options, ChromeService("/usr/bin/chromedriver")) as browser:
        yield browser


@pytest.fixture
def page(browser: Chrome, tmp_path: Path) -> Iterator[Page]:
    page = Page(browser, tmp_path)
    page.emulate(1280, "light")
    yield page
    # Uncaught errors land here, and so does all that the content security policy refuses.
    assert browser.execute("getLog", {"type": "browser"})["value"] == []


def test_a_deadlock_opens_on_its_cycle(page: Page) -> None:
    page.check(DEADLOCK)
    assert page.text("h1") == "deadlock: 2 threads wait for each other"
    assert page.text("#counter") == "The failure"
    assert page.texts("#lanes .head") == ["main", "Thread-0", "Thread-1"]
    assert len(page.all("#lanes .preemption")) == 1
    assert sorted(page.texts("#locks .cycle")) == ["held by", "held by", "waits for", "waits for"]
    assert sorted(page.texts("#source .flag")) == ["Thread-0 waits here", "Thread-1 waits here"]
    assert "Deadlock.state" in page.text("#races")


def test_keys_step_through_a_deadlock(page: Page) -> None:
    page.check(DEADLOCK)
    page.press(Keys.HOME, Keys.LEFT)
    assert page.text("#counter") == "Step 1 of 6"
    assert page.line() == "p1.start();"
    assert not page.all("#locks svg")
    page.press("n")
    assert page.line() == "Deadlock.state++;"
    assert "Deadlock.state = 0 → 1" in page.texts("#story .change")
    assert page.texts("#fields ins") == ["1"]
    page.press(Keys.RIGHT)
    assert "now holds Deadlock.lock" in page.text("#story")
    assert page.texts("#locks .edge") == ["held by"]
    assert not page.all("#locks .cycle, #fields ins")
    page.press(Keys.END, Keys.RIGHT)
    assert len(page.all("#locks .cycle")) == 4


def test_going_back_shows_what_going_forward_did(page: Page) -> None:
    page.check("java-samples/DiningPhilosophers.java")
    assert len(page.all("#locks .cycle")) == 6
    page.press(Keys.HOME)
    forward = []
    while page.text("#counter") != "The failure":
        forward.append((page.text(".state"), page.text("#story")))
        page.one("#next").click()
    assert len(forward) > 3
    for expected in reversed(forward):
        page.one("#back").click()
        assert (page.text(".state"), page.text("#story")) == expected


def test_a_race_shows_both_accesses_side_by_side(page: Page) -> None:
    page.check(*RACE)
    assert sorted(page.texts("#involved .side > p")) == ["main reads it here", "writer writes it here"]
    assert {line.strip() for line in page.texts("#involved .at code")} == {"int seen = total;", "total = 42;"}
    left, right = (side.rect for side in page.all("#involved .side"))
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
    page.press(Keys.LEFT)
    assert page.line() == "writer.start();"
    lines = set()
    for link in page.all("#involved button"):
        link.click()
        assert page.text("#counter") == "The failure"
        lines.add(page.line())
    assert lines == {"int seen = total;", "total = 42;"}


def test_clicks_step_through_a_failed_assertion(page: Page) -> None:
    page.check(LOST_UPDATE)
    assert page.text("h1") == "assertion failed: an increment was lost"
    assert page.line().startswith("assert count == 2")
    assert "count = 1" in page.text("#fields")
    page.one("#step-2").click()
    assert "sees count is 0" in page.text(CURRENT_STEP)
    assert page.line() == "count++;"
    assert "count = 0" in page.text("#fields")
    page.press(Keys.DOWN)
    assert "cuts in" in page.text("#story")
    assert "count = 0 → 1" in page.text("#fields")
    page.one("#threads .frame").click()
    assert page.text("#code h2").endswith("LostUpdate.main")
    page.one("#last").click()
    assert page.text("#source .current .flag") == "main fails here"


def test_jdk_steps_and_bir_open_on_demand(page: Page) -> None:
    page.check(DEADLOCK)
    assert not page.all("#lanes .inner") and not page.one("#bir").is_displayed()
    page.one("#step-0 .fold").click()
    page.press(Keys.RIGHT, "b")
    assert "Thread.start" in page.text(CURRENT_STEP)
    assert "Thread.start" in page.text("#bir .text")
    page.press("o")
    assert not page.all("#lanes .inner")
    assert "Process1.start()" in page.text("#bir .current")
    assert page.is_in_sight("#bir .current", "#bir")
    page.one("#show-bir").click()
    assert not page.one("#bir").is_displayed()


def test_objects_open_by_keyboard_and_keep_the_focus(page: Page) -> None:
    page.check("tests/page/Basket.java")
    page.tab_to("#threads [data-path$=basket]")
    page.press(Keys.ENTER, Keys.TAB, Keys.ENTER)
    assert page.text("#threads").count("apples = 3") == 2
    page.press(Keys.HOME)
    assert page.text("#threads").count("apples = 0") == 2
    assert page.browser.switch_to.active_element.text.startswith("self")
    page.press("n")
    assert "basket.apples = 0 → 3" in page.texts("#story .change")


def test_the_list_and_the_help_need_no_mouse(page: Page) -> None:
    page.check(DEADLOCK)
    page.tab_to("[role=listbox]")
    page.press(Keys.PAGE_UP, Keys.DOWN, Keys.ENTER, Keys.DOWN)
    assert page.one("[role=listbox]").get_attribute("aria-activedescendant") == "step-1-0"
    page.press("?", Keys.END)
    assert page.one("dialog").is_displayed()
    page.press(Keys.ESCAPE)
    assert not page.one("dialog").is_displayed()
    assert page.text("#counter") == "Step 2 of 6"


def test_the_programs_text_stays_text(page: Page) -> None:
    page.check("tests/page/Markup.java")
    assert page.all("#lanes .head")[1].text == "</script><b>"
    assert page.one("#threads .chip").text == "</script><b>"
    assert page.text("h1").endswith("<i>{{data}}</i>")
    assert "<u>cause</u>" in page.text("#involved")
    assert "<img src=x onerror=alert(1)>" in page.text("#fields")
    for _ in range(4):
        assert not page.all("img, i, u, b b")
        assert len(page.all("script")) == 2
        page.press(Keys.LEFT)


def test_a_model(page: Page) -> None:
    page.check("tests/page/Turnstile.bir", "--invariant", "isSafe")
    assert "isSafe" in page.text("h1")
    assert "inside = 2" in page.text("#fields")
    assert not page.all("#show-bir")
    page.press(Keys.LEFT)
    assert page.line().startswith("loc admit:")
    assert "Turnstile.inside = 1 → 2" in page.texts("#story .change")


def test_a_livelock_goes_round(page: Page) -> None:
    page.check("tests/cases/livelocks/BackOffBug.java", "--livelocks")
    start = page.text(CURRENT_STEP).removeprefix("Back to step ").split(",")[0]
    page.press(Keys.RIGHT)
    assert page.text("#counter").startswith(f"Step {start} of")
    assert page.all(".step.looping")[0] == page.one(CURRENT_STEP)
    assert "repeat for ever" in page.text("#lanes .loop")


def test_a_history_has_a_bar_for_each_call(page: Page) -> None:
    page.check("java-samples/LinearizableDeque.java")
    assert page.text("#history .unexplained") == "pollFirst(): 1"
    late, inside = (page.one(f"#history .call{it}").rect for it in (".unexplained", ":nth-last-of-type(1)"))
    assert len(page.all("#history .call")) == 4
    assert late["y"] != inside["y"] and late["x"] < inside["x"] < late["x"] + late["width"]


def test_a_fix_shows_its_diff(page: Page) -> None:
    page.check("tests/cases/memory/StopFlagBug.java", "--livelocks", "--suggest-fix")
    assert "+    static volatile boolean stop" in page.text("#fix-1 pre")


def test_a_verified_run(page: Page) -> None:
    page.check("java-samples/LostUpdateFixed.java", "--profile", "--outcomes")
    page.press(Keys.LEFT, "b")
    assert page.text("h1") == "verified: no schedule fails"
    assert not page.all("#lanes")
    assert not page.all("#assumptions")
    assert "LostUpdateFixed.java" in page.text("#branching")
    assert "LostUpdateFixed.count" in page.text("#profile")
    assert page.text("#outcomes h2") == "1 outcome"


def test_an_incomplete_run(page: Page) -> None:
    page.check("java-samples/DiningPhilosophersFixed.java", "--por", "basic", "--max-states", "5")
    assert page.text("h1").startswith("incomplete")
    assert "a bug may remain" in page.text(".lead")
    assert page.all("#branching .share")


def test_several_tests_open_on_the_one_that_fails(page: Page) -> None:
    # Two checks are joined into one page, so that these tests need no JUnit.
    page.check("java-samples/DeadlockFixed.java")
    [passing] = json.loads(page.text("#data"))["reports"]
    for place in passing["places"]:
        place["source"] = None
    file = page.check(DEADLOCK)
    alone = page.text("#data")
    data = json.loads(alone)
    both = json.dumps({**data, "first": 1, "reports": [passing, *data["reports"]]}).replace("<", "\\u003c")
    file.write_text(file.read_text("utf-8").replace(alone, both), "utf-8")
    page.browser.refresh()
    tests = Select(page.one("#tests"))
    assert tests.first_selected_option.text == "Deadlock (deadlock)"
    tests.select_by_visible_text("DeadlockFixed (verified)")
    assert page.text("h1").startswith("verified") and not page.all("#lanes")
    tests.select_by_visible_text("Deadlock (deadlock)")
    assert page.text("#counter") == "The failure"


def test_ten_thousand_steps_keep_the_document_small(page: Page) -> None:
    page.check("tests/page/Marathon.java", "--", "5000")
    assert page.is_in_sight(CURRENT_STEP, "#lanes")
    assert "laps = 5000" in page.text("#fields")
    page.press(Keys.HOME, *[Keys.RIGHT] * 99)
    assert page.text("#counter") == "Step 100 of 10,003"
    assert page.is_in_sight(CURRENT_STEP, "#lanes")
    assert "laps = 49 → 50" in page.text("#fields")
    page.browser.execute_script("arguments[0].scrollTop = 5000 * 44", page.one("[role=listbox]"))
    WebDriverWait(page.browser, 60).until(lambda _: page.all("#step-5003"))[0].click()
    assert "laps = 2501 → 2502" in page.text("#fields")
    assert len(page.all("#lanes .row")) < 40
    assert len(page.all("*")) < 1000


def test_a_longer_trace_keeps_its_numbers(page: Page) -> None:
    page.check("tests/page/Marathon.java", "--", "10100")
    page.press(Keys.HOME)
    assert page.text("#counter") == "Step 204 of 20,203"
    assert page.text("#lanes .omitted").startswith("203 earlier steps")


@pytest.mark.parametrize("arguments", [(DEADLOCK,), RACE, (LOST_UPDATE,)], ids=["deadlock", "race", "assertion"])
def test_narrow_and_dark(page: Page, arguments: tuple[str, ...]) -> None:
    page.emulate(400, "dark")
    page.check(*arguments)
    assert page.is_dark()
    page.press("t", "b")
    assert not page.is_dark()
    root = page.one("html")
    assert root.get_property("scrollWidth") == root.get_property("clientWidth")
    assert page.is_in_sight(CURRENT_STEP, "#lanes")


def test_a_proof_lists_its_assumptions(page: Page) -> None:
    page.check("tests/cases/fidelity/IdleWorkerBesideTicker.java")
    assert "a run that never ends" in page.text("#assumptions")


def test_the_address_keeps_the_step(page: Page) -> None:
    file = page.check(LOST_UPDATE)
    page.one("#step-2").click()
    page.reload_at("#step=3")
    assert page.text("#counter").startswith("Step 3 of")
    page.press(Keys.HOME, "o", Keys.RIGHT)
    page.reload_at("#step=1&inside=1")
    assert page.one(CURRENT_STEP).get_attribute("id") == "step-0-0"
    for address, counter in [("step=2", "Step 2 of"), ("step=999", "The failure"), ("step=1.5&test=%", "The failure")]:
        page.browser.get(f"{file.as_uri()}#{address}")
        WebDriverWait(page.browser, 10).until(lambda _, counter=counter: page.text("#counter").startswith(counter))


def test_the_address_keeps_the_test_on_a_page_like_the_plugins(page: Page) -> None:
    # The plugins check a folder of classes. An annotation of JUnit's name is all that these tests need of it.
    sources = {
        "Test": """package org.junit.jupiter.api;
            @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) public @interface Test {}""",
        "ShopTest": """import org.junit.jupiter.api.Test;
            class ShopTest {
                volatile int stock;
                void race() throws Exception {
                    Thread other = new Thread(() -> stock++);
                    other.start();
                    stock++;
                    other.join();
                    assert stock == 2;
                }
                @Test void buys() throws Exception { race(); }
                @Test void sells() throws Exception { race(); }
                @Test void rests() {}
            }""",
    }
    files = [page.folder / f"{name}.java" for name in sources]
    for file, text in zip(files, sources.values(), strict=True):
        file.write_text(text, "utf-8")
    subprocess.run(["javac", "-g", "--release", "17", "-d", page.folder / "classes", *files], check=True)
    page.check(str(page.folder / "classes"), f"--source-path={page.folder}", "--test=ShopTest")
    Select(page.one("#tests")).select_by_visible_text("ShopTest#rests (verified)")
    page.reload_at("#test=ShopTest%23rests")
    assert page.text("h1").startswith("verified")
    Select(page.one("#tests")).select_by_visible_text("ShopTest#sells (assertion)")
    page.one("#step-1").click()
    page.reload_at("#test=ShopTest%23sells&step=2")
    assert Select(page.one("#tests")).first_selected_option.text == "ShopTest#sells (assertion)"
    assert page.text("#counter").startswith("Step 2 of")


def test_a_proof_says_that_endless_runs_were_not_looked_for(page: Page) -> None:
    page.check("tests/page/BothSpin.java")
    assert "runs that never end were not looked for" in page.text(".lead")
    page.check("java-samples/LostUpdateFixed.java")
    assert "never end" not in page.text(".lead")


def test_a_loop_that_only_reads_has_steps(page: Page) -> None:
    page.check("tests/page/BothSpin.java", "--livelocks")
    assert set(page.texts(".step.looping b")) == {"left", "right"}
    page.press(Keys.RIGHT)
    assert page.all(".step.looping")[0] == page.one(CURRENT_STEP)
    assert "while (!" in page.line()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (("java-samples/DiningPhilosophersFixed.java", "--por", "basic", "--max-states", "5"), "Raise --max-states"),
        (("java-samples/DiningPhilosophersFixed.java", "--max-depth", "2"), "Raise --max-depth"),
        (("tests/cases/platform/CommandIsNeeded.java",), "a fake in place of"),
    ],
    ids=["states", "depth", "unsupported"],
)
def test_the_next_thing_to_try_is_beside_the_verdict(page: Page, arguments: tuple[str, ...], advice: str) -> None:
    page.check(*arguments)
    assert page.text(".verdict + #advice").count(advice) == 1
    assert not page.all("#notes")


def test_the_failure_says_when_it_goes_back_in_time(page: Page) -> None:
    page.check("tests/cases/concurrent/MetricsFlushBug.java")
    note, story = page.text("#lanes .rewind"), page.text("#story")
    page.go_to("throws AssertionError")
    step = page.text(f"{CURRENT_STEP} .number")
    assert note == f"Back to the throw, in step {step}"
    assert f"goes back to the throw, in step {step}." in story
    page.check(LOST_UPDATE)
    assert not page.all("#lanes .rewind")


def test_the_last_line_of_a_method_has_its_locals(page: Page) -> None:
    page.check("tests/page/TwoWithdrawals.java")
    page.go_to("bob", "balance = next")
    assert page.texts("#story .value") == ["amount = 30", "seen = 100", "next = 70"]
    assert {"seen = 100", "next = 70"} <= set(page.texts("#threads .acting .assignment"))
    page.go_to("main", "int total")
    assert not page.all("#threads .returned")


@pytest.mark.parametrize("width", [1280, 390])
def test_twenty_lanes_have_their_headings(page: Page, width: int) -> None:
    page.emulate(width, "light")
    page.check("tests/cases/needles/PhilosopherRing.java", "--", "20")
    assert len(page.all("#lanes .head")) == 21
    assert not page.cut_off("#lanes .head .chip")
    for thread in ("Thread-0", "Thread-19", "Thread-7"):
        page.go_to(f"{thread} takes")
        lane = page.texts("#lanes .head").index(thread) + 1
        heading, card = page.one(f".head:nth-child({lane})").rect, page.one(f"{CURRENT_STEP} .card").rect
        assert heading["x"] <= card["x"] <= heading["x"] + heading["width"] <= card["x"] + 15
        assert page.is_between_sides(f"{CURRENT_STEP} .card", "#lanes")
        assert page.text("#threads .acting .chip") == thread
        assert page.is_in_sight("#threads .acting h3", "#threads .body")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (390, 700)])
def test_effects_are_whole_and_their_values_near(page: Page, width: int, height: int) -> None:
    page.emulate(width, "light", height)
    page.check(WORD_COUNT)
    page.press(Keys.HOME)
    while page.text("#counter") != "The failure":
        assert not page.cut_off(".step .card, .step .what, .head .chip")
        page.press(Keys.RIGHT)
    page.go_to("return words")
    assert "words = 2" in page.texts("#story .value")
    lanes, story = page.one("#lanes").rect, page.one("#story").rect
    assert story["y"] <= lanes["y"] + lanes["height"] + 20
    assert story["y"] + story["height"] - lanes["y"] < height


def test_keys_still_step_after_a_click_on_the_source(page: Page) -> None:
    page.emulate(400, "light")
    page.check(DEADLOCK)
    page.one("#source").click()
    page.press(Keys.LEFT)
    assert page.text("#counter") == "Step 6 of 6"
    page.press(Keys.HOME)
    ActionChains(page.browser).key_down(Keys.SHIFT).send_keys(Keys.RIGHT).key_up(Keys.SHIFT).perform()
    assert page.text("#counter") == "Step 1 of 6"
    assert page.one("#source").get_property("scrollLeft")


@pytest.mark.parametrize(
    ("program", "rounds", "value"), [("PingPong", 5000, "hits = 10000"), ("Marathon", 30000, "laps = 30000")]
)
def test_a_long_trace_stays_within_the_memory_limit(page: Page, program: str, rounds: int, value: str) -> None:
    file = page.folder / "long.html"
    command = [os.path.abspath(os.environ["BOGORVM"]), "check", f"tests/page/{program}.java", "--html", str(file)]
    with subprocess.Popen(
        [*command, "--memory-limit", "200M", "--", str(rounds)], cwd=ROOT, stdout=subprocess.DEVNULL
    ) as run:
        kilobytes = os.wait4(run.pid, 0)[2].ru_maxrss
    assert kilobytes < 200 * 1024
    page.browser.get(file.as_uri())
    assert value in page.text("#fields")
    page.press(Keys.HOME)
    assert "earlier steps left out" in page.text("#lanes .omitted")
