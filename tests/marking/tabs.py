"""One way to drive a tab of the marking page, in Chromium through Playwright or in stock Firefox through Marionette."""

import time

from marionette_driver.keys import Keys

# These use only what is on the screen, since Marionette cannot see the script's own names.
PAUSE = """async () => {
  do await new Promise((resolve) => setTimeout(resolve, 2));
  while (document.getElementById("answer").ariaBusy !== "false");
}"""
SHOW = """async (pause, cell, words) => {
  const click = (button) => (button.click(), pause());
  const says = (id, words) => document.getElementById(id).textContent.includes(words);
  await click([...document.querySelectorAll("#questions button")].find((tab) => tab.textContent.includes(cell)));
  while (!says("which", "Answer 1 of")) await click(document.querySelector('[data-key="ArrowLeft"]'));
  for (let step = 0; step < 6 && !says("answer", words); step++) await click(document.querySelector('[data-key="ArrowRight"]'));
  return says("answer", words);
}"""


def until(read, wanted=True):
    """Wait for a value, which may have to come from another process."""
    end = time.monotonic() + 30
    while (found := read()) != wanted and time.monotonic() < end:
        time.sleep(0.01)
    assert found == wanted


class Tab:
    def settle(self):
        self.run(f"({PAUSE})()")

    def text(self, selector):
        return self.run(f"document.querySelector({selector!r}).innerText")

    def value(self, selector):
        return self.run(f"document.querySelector({selector!r}).value")

    def press(self, *keys):
        for key in keys:
            self.send_key(key)
            self.settle()

    def type(self, text):
        self.press(*("Enter" if letter == "\n" else letter for letter in text))

    def click(self, selector, count=1):
        self.send_clicks(selector, count)
        self.settle()

    def show(self, cell, student=None):
        """Go to the essay in which this student is named, or to the question's first answer."""
        words = f"says {student}" if student else ""
        assert self.run(f"({SHOW})({PAUSE}, {cell!r}, {words!r})")

    def wait_until_stored(self):
        until(lambda: self.text("#saved"), "All stored in the gradebook")


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page, self.faults = page, page.faults

    def open(self, url):
        self.page.goto(url)
        self.settle()
        return self

    def another(self):
        page = self.page.context.new_page()
        page.faults = self.faults
        page.on("pageerror", lambda error: self.faults.append(f"script error: {error}"))
        return ChromiumTab(page).open(self.page.url)

    def reload(self):
        self.page.reload()
        self.settle()

    def run(self, expression):
        return self.page.evaluate(expression)

    def send_key(self, key):
        self.page.keyboard.press(key)

    def send_clicks(self, selector, count):
        self.page.click(selector, click_count=count, delay=20)

    def save(self, path):
        with self.page.expect_download() as download:
            self.click("#save")
        download.value.save_as(path)
        return path


class FirefoxTab(Tab):
    KEYS = {"Enter": Keys.RETURN, "Escape": Keys.ESCAPE, "ArrowLeft": Keys.LEFT, "ArrowRight": Keys.RIGHT}

    def __init__(self, firefox):
        self.firefox, self.handle = firefox, firefox.open(type="tab", focus=True)["handle"]

    @property
    def driver(self):
        if self.firefox.window != self.handle:
            self.firefox.switch_to_window(self.handle)
        return self.firefox

    def open(self, url):
        self.driver.navigate(url)
        self.settle()
        return self

    def another(self):
        url = self.driver.get_url()
        return FirefoxTab(self.firefox).open(url)

    def reload(self):
        self.driver.refresh()
        self.settle()

    def run(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def send_key(self, key):
        key = self.KEYS.get(key, key)
        self.driver.actions.sequence("key", "keyboard").key_down(key).key_up(key).perform()

    def send_clicks(self, selector, count):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(0, 0, origin=self.driver.find_element("css selector", selector))
        for _ in range(count):
            mouse.pointer_down().pause(20).pointer_up()
        mouse.perform()
        self.driver.actions.release()

    def save(self, path):
        self.click("#save")
        until(lambda: any(file.stat().st_size for file in self.firefox.downloads.glob("*.json")))
        return next(self.firefox.downloads.glob("*.json")).rename(path)
