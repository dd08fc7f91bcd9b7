"""Drives page.html and study.html of the current folder in Chromium, as review.rs writes them."""

import os
import pathlib
import re
import shutil

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

options = webdriver.ChromeOptions()
options.binary_location = shutil.which("chromium")
flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
for flag in flags.split() + ["disable-sync", "window-size=1200,900"] + ["no-sandbox"] * (os.geteuid() == 0):
    options.add_argument("--" + flag)
options.set_capability("goog:loggingPrefs", {"browser": "ALL"})


def visit(address, page="page.html"):
    browser.get("about:blank")
    browser.get(pathlib.Path(page).resolve().as_uri() + address)


def one(css):
    return browser.find_element("css selector", css)


def every(css):
    return browser.find_elements("css selector", css)


def press(*keys):
    ActionChains(browser).send_keys(*keys).perform()


def board():
    return one("#board").get_attribute("aria-label")


def verdict():
    return one("#verdict").text


def stepping_shows_markup_as_text():
    visit("")
    assert "</script><script>alert(1)</script>" in one("#title").text and len(every("#board use")) == 32
    press(Keys.RIGHT * 4, Keys.LEFT)
    assert board().startswith("rnbqkbnr/pppp1ppp/8/4p3/2B1P3/")
    assert one("#comment").text == "<img src=x onerror=alert(2)> caf\xe9" and not every("img")
    press(Keys.END)
    assert verdict() == "4. Qxf7# (mate)" and len(every("#board use")) == 31 and not every("#board .arrow")
    one("#graph").click()
    assert verdict().startswith("2")


def a_study_has_its_side_lines_marks_and_chapter_names():
    visit("#g2m6", "study.html")
    assert "Afanasyev, 1968" in one("#title").text and "White – Black" not in one("#games").text
    assert verdict().startswith("3... Qg7") and "only move that does not" in one("#comment").text
    assert "Kb7!!\n" in one("#moves").text and "Nf6+!\n" in one("#moves").text
    assert "(or any other knight move)" in one("#moves").text
    next(button for button in every("#moves .side button") if button.text == "3... Qh8?").click()
    press(Keys.RIGHT)
    assert verdict() == "4. Nf7#" and board().startswith("3k3q/1K2nN2/")


def a_better_line_plays_on_the_board_with_a_way_back():
    visit("#g2m6")
    after_slip, arrow = board(), one("#board .arrow")
    assert "It allows mate in 1." in one("#words").text and "Qxf7#" in one("#refutation").text
    assert (arrow.get_attribute("x1"), arrow.get_attribute("y1")) == ("750", "350"), "the queen on h5"
    one("#better button").click()
    assert "/2n2n2/" not in board() and " w " in board()
    press(Keys.RIGHT)
    assert verdict().startswith("4. ")
    one("#leave").click()
    assert board() == after_slip and not one("#leave").is_displayed()


def the_address_keeps_the_game_and_the_move():
    visit("#g2m3")
    press(Keys.RIGHT)
    browser.refresh()
    assert one("#title").text.startswith("Anna") and verdict().startswith("2... Nc6")
    every("#games option")[5].click()
    assert browser.current_url.endswith("#g6m0")
    browser.back()
    assert verdict().startswith("2... Nc6") and every("#games option")[1].is_selected()
    one("#season li a").click()
    assert verdict().startswith("3... Nf6??") and browser.execute_script("return scrollY") == 0


def a_count_or_a_key_goes_to_the_slip():
    visit("#g2m0")
    next(button for button in every("#players button") if button.text == "blunders 1").click()
    assert verdict().startswith("3... Nf6??")
    press(Keys.END, "p")
    assert verdict().startswith("3... Nf6??")
    press(Keys.LEFT, "n")
    assert verdict().startswith("3... Nf6??")


def a_note_starts_from_its_top_and_keeps_its_paragraphs():
    visit("#g5m1")
    assert browser.execute_script("note.scrollTop = 60; return note.scrollTop") == 60
    assert one("#note").size["height"] > 150
    one("#forward").click()
    assert browser.execute_script("return note.scrollTop") == 0
    one("#forward").click()
    assert one("#comment").text == "One.\n\nTwo. Three."


def odd_games_say_what_they_are():
    visit("#g3m0")
    assert not one("#graph").is_displayed()
    visit("#g4m0")
    assert "`e5` is not a legal move" in one("#words").text and one("#title").text.startswith("Broken")


def a_light_swipe_is_one_step():
    visit("#g6m0")
    browser.execute_script("for (let i = 0; i < 20; i++) board.dispatchEvent(new WheelEvent('wheel', {deltaY: 4}))")
    assert verdict().startswith("1. d4")


def luminance(color):
    shares = [int(value) / 255 for value in re.findall(r"\d+", color)[:3]]
    linear = [share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares]
    return 0.05 + sum(weight * share for weight, share in zip([0.2126, 0.7152, 0.0722], linear, strict=True))


def colours_can_be_read():
    script = "note.style.color = `var(--${arguments[0]})`; return getComputedStyle(note).color"
    for scheme in ["dark", "light"]:
        browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )
        for ink in ["Inaccuracy", "Mistake", "Blunder", "Good", "faint"]:
            for ground in ["paper", "card", "current"]:
                dark, light = sorted(luminance(browser.execute_script(script, name)) for name in [ink, ground])
                assert light / dark >= 4.5, (scheme, ink, ground)


def a_phone_shows_the_board_its_buttons_and_the_note():
    for width, height in [(390, 720), (844, 390), (667, 375)]:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": True}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        for address in ["#g2m6", "#g5m1"]:
            visit(address)
            for part in every("#board, nav button, #note"):
                script = """const box = arguments[0].getBoundingClientRect();
                    const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
                    return [box.left, box.top, box.right, box.bottom, arguments[0].contains(top)]"""
                left, top, right, bottom, is_uncovered = browser.execute_script(script, part)
                is_inside = 0 <= left < right <= width and 0 <= top < bottom <= height
                assert is_inside and is_uncovered, (width, address, part.get_attribute("id"), right, bottom)


with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
    stepping_shows_markup_as_text()
    a_study_has_its_side_lines_marks_and_chapter_names()
    a_better_line_plays_on_the_board_with_a_way_back()
    the_address_keeps_the_game_and_the_move()
    a_count_or_a_key_goes_to_the_slip()
    a_note_starts_from_its_top_and_keeps_its_paragraphs()
    odd_games_say_what_they_are()
    a_light_swipe_is_one_step()
    colours_can_be_read()
    a_phone_shows_the_board_its_buttons_and_the_note()
    assert browser.get_log("browser") == []
