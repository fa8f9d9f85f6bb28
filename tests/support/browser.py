"""Chromium for the tests. Import `chromium` and `devices` into a test module or conftest.py to use them."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PHONE = {"width": 360, "height": 740}
LAPTOP = {"width": 1366, "height": 768}
TV = {"width": 1920, "height": 1080}
PATIENCE_MS = 20_000


def find_chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@pytest.fixture(scope="module")
def chromium():
    if not (program := find_chromium()):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--no-proxy-server"])
        yield browser
        browser.close()


class Devices:
    """Each page opens on a device of its own, with its own storage."""

    def __init__(self, browser):
        self.browser = browser
        self.contexts = []
        self.errors = []
        # What each page received: the text of its live frames, and its HTTP responses.
        self.frames = {}
        self.responses = {}

    def open(self, url, size=LAPTOP, **options):
        context = self.browser.new_context(viewport=size, **options)
        context.set_default_timeout(PATIENCE_MS)
        self.contexts.append(context)
        page = context.new_page()
        frames, responses = self.frames.setdefault(page, []), self.responses.setdefault(page, [])
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("response", lambda response: responses.append(response))
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
        page.goto(url)
        return page

    def key_screen(self, host_url, size=LAPTOP):
        """A laptop whose host has made it a key screen and uncovered it. A game must be in play."""
        page = self.open(host_url, size)
        page.locator(".offer button").first.click()
        uncover(page)
        return page

    def close(self):
        for context in self.contexts:
            context.close()


@pytest.fixture
def devices(chromium):
    opened = Devices(chromium)
    yield opened
    opened.close()
    assert not opened.errors


def uncover(page):
    page.locator('[data-key="cover"] button').click()
    expect(page.locator(".keyed")).to_be_visible()


def card(page, index):
    """Its classes are its identity where shown, "covered" and "marked"."""
    return page.locator(f'[data-card="{index}"]')


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def pair_phone(devices, host):
    host.locator(".offer button").last.click()
    code = host.locator("dialog .code").inner_text().replace(" ", "")
    phone = devices.open(f"{host.locator('dialog .address').inner_text()}#code={code}", PHONE)
    uncover(phone)
    host.keyboard.press("Escape")
    return phone
