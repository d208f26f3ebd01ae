"""The studio in a real browser."""

import re
from shutil import which

import pytest
from playwright.sync_api import expect, sync_playwright

import rondel
from rondel.web.store import PieceStore

CHROMIUM = which("chromium") or which("chromium-browser") or which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, studio):
    context, complaints = browser.new_context(), []
    context.on("weberror", lambda error: complaints.append(error.error))
    context.on("request", lambda sent: sent.url.startswith((studio.home, "blob:")) or complaints.append(sent.url))
    (opened := context.new_page()).goto(studio.address)
    yield opened
    context.close()
    assert not complaints


def press(page, name):
    page.get_by_role("button", name=name, exact=isinstance(name, str)).click()


def paste(page, text):
    page.get_by_label("Your poem or tune").fill(text)
    press(page, "Find its form")
    expect(page.locator("#desk")).to_be_visible()


def line(page, number):
    return page.get_by_label(f"Text of line {number}", exact=True)


def lines(page):
    return [box.input_value() for box in page.locator("#rows textarea").all()]


def choose(page, name):
    press(page, re.compile(rf"^Choose {name}\b"))


def written(page, name):
    """Press a button that writes, and wait for the end."""
    with page.expect_response(re.compile("/(write|candidates)$")) as caught:
        press(page, name)
    caught.value.finished()
    expect(page.locator("#busy")).to_be_hidden()
    expect(page.locator("#notice")).to_be_hidden(timeout=1)


def exported(page, name, folder):
    press(page, "Export")
    with page.expect_download() as caught:
        press(page, name)
    caught.value.save_as(path := folder / caught.value.suggested_filename)
    return path


def test_a_poem_is_written_locked_rewritten_and_undone(page, tmp_path):
    page.get_by_label("About", exact=True).fill("rain")
    page.locator("[name=form]").select_option("couplet")
    written(page, "Write it")
    first = lines(page)
    assert rondel.check([first], "couplet")
    assert page.locator(".marks .beat").count() == 10
    press(page, "Lock line 1")
    choose(page, "line 2")
    written(page, "Suggest others")
    page.locator(".candidates button").first.click()
    expect(line(page, 2)).not_to_have_value(first[1])
    press(page, "Undo")
    expect(line(page, 2)).to_have_value(first[1])
    page.keyboard.press("Control+Shift+z")
    expect(line(page, 2)).not_to_have_value(first[1])
    written(page, "Rewrite the rest")
    assert lines(page)[0] == first[0]
    assert rondel.check(exported(page, "Text", tmp_path), exported(page, "Form file (TOML)", tmp_path))


def test_writing_streams_in_and_can_be_cancelled(page):
    press(page, "Write it")
    expect(line(page, 1)).not_to_have_value("")
    press(page, "Cancel")
    expect(line(page, 1)).to_have_value("")
    page.reload()
    expect(page.locator("#mend")).to_have_text("Write it")


def test_a_form_is_changed_by_pointing_and_the_poem_follows(page, quatrain):
    paste(page, quatrain)
    before = lines(page)
    choose(page, "line 4")
    press(page, "Remove rhyme with line 2")
    expect(page.locator("#arcs .arc")).to_have_count(1)
    page.locator(".handle").nth(3).drag_to(page.locator(".handle").nth(2))
    expect(page.locator("#verdicts")).to_contain_text("'here' does not rhyme with 'again' (line 3)")
    page.get_by_label("Meter", exact=True).select_option("iambic-trimeter")
    expect(page.locator("#verdicts")).to_contain_text("where iambic trimeter has 6")
    written(page, "Mend 1 line")
    assert lines(page)[:3] == before[:3]
    expect(page.locator("#verdicts")).to_contain_text("Scans as iambic trimeter")
    expect(page.locator("#mend")).to_be_hidden()
    press(page, "Add a line after")
    expect(page.locator("#mend")).to_have_text("Write 1 line")
    press(page, "Remove this line")
    expect(page.locator(".row")).to_have_count(4)


def test_a_typed_line_is_judged_and_survives_a_restart(page, studio, quatrain):
    paste(page, quatrain)
    line(page, 3).fill("Wonderful weather")
    expect(page.locator("#verdicts .fault")).to_have_count(2)
    line(page, 3).fill("I should have gone by yesterday's last train")
    expect(page.locator("#verdicts")).to_contain_text("'train' rhymes with 'rain' (line 1)")
    studio.kill()
    studio.start()
    page.reload()
    expect(line(page, 3)).to_have_value("I should have gone by yesterday's last train")
    press(page, "Undo")
    expect(line(page, 3)).to_have_value("I doubt that I shall come this way again,")


def test_the_page_keeps_the_key_and_one_without_it_sees_nothing(browser, page, studio, quatrain):
    paste(page, quatrain)
    assert studio.key not in page.url
    (other := page.context.new_page()).goto(page.url)
    expect(line(other, 1)).to_have_value("The ferry leaves at seven in the rain,")
    with browser.new_context() as strangers:
        (stranger := strangers.new_page()).goto(page.url)
        expect(stranger.get_by_role("alert")).to_contain_text("does not have the studio's key")
        assert "ferry" not in stranger.content().lower()
        stranger.goto(PieceStore(studio.folder).launcher(studio.address).as_uri())
        expect(stranger.get_by_role("link", name="The Ferry").first).to_be_visible()


def test_two_tabs_do_not_disturb_each_other(page, quatrain):
    paste(page, quatrain)
    (other := page.context.new_page()).goto(page.url)
    expect(line(other, 1)).not_to_have_value("")
    for tab, number in ((page, 1), (other, 2)):
        line(tab, number).fill("Mine")
        expect(tab.locator("#verdicts .fault").first).to_be_visible()
    for tab, number in ((page, 1), (other, 2)):
        tab.reload()
        expect(line(tab, number)).to_have_value("Mine")
        assert lines(tab).count("Mine") == 1


def test_a_dropped_tune_is_engraved_edited_and_played(page, air, tmp_path):
    expect(page.locator("#home")).to_be_visible()
    carry = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'air.abc')); return data }"
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(carry, air)})
    expect(page.locator(".measure")).to_have_count(9)
    page.locator(".measure .wash").nth(2).click(position={"x": 8, "y": 3})
    expect(page.get_by_label("Notes, in ABC")).to_have_value("B4 d2")
    press(page, "Link to another bar")
    choose(page, "bar 7")
    written(page, "Mend 1 bar")
    ((_, tune),) = rondel.pieces(exported(page, "MusicXML", tmp_path))
    assert tune.bars[6].pitches == tune.bars[1].pitches == (71, 74)
    assert tune.notes[0].pitch == 62
    press(page, "Play")
    expect(page.locator(".measure").nth(3)).to_have_class(re.compile("playing"))
    press(page, "Stop")
    expect(page.locator(".playing")).to_have_count(0)


def test_a_tune_in_a_drawn_form(page):
    page.get_by_label("A tune").check()
    page.locator("[name=form]").select_option("")
    written(page, "Write it")
    assert page.locator(".measure").count() == page.locator(".row").count() >= 16


def test_a_poem_becomes_a_song_and_its_markup_stays_text(page, quatrain):
    hostile = "<img src=x onerror=alert(1)>"
    paste(page, quatrain)
    page.locator("#title").fill(hostile)
    line(page, 1).fill("The <b>ferry</b> leaves at seven in the rain")
    written(page, "Set it to music")
    expect(page.locator("#score")).to_contain_text("ry</")
    page.get_by_role("link", name="Rondel").click()
    expect(page.get_by_role("link", name=hostile)).to_be_visible()
    assert page.locator("main img, #score b").count() == 0


def test_a_narrow_window_and_the_keyboard_alone(page, quatrain):
    page.set_viewport_size({"width": 360, "height": 700})
    paste(page, quatrain)
    page.locator(".handle").first.focus()
    for key in ("Enter", "ArrowDown", "Shift+Enter"):
        page.keyboard.press(key)
    expect(page.locator("#arcs .arc")).to_have_count(3)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_what_cannot_be_read_is_explained_and_kept(page):
    page.get_by_label("Your poem or tune").fill("X:1\nK:G\n")
    press(page, "Find its form")
    expect(page.get_by_role("alert")).to_contain_text("The text: it holds no melody")
    expect(page.get_by_label("Your poem or tune")).to_have_value("X:1\nK:G\n")


def test_tab_leads_from_the_chosen_line_to_its_panel(page, quatrain):
    paste(page, quatrain)
    choose(page, "line 2")
    for _ in range(4):
        page.keyboard.press("Tab")
    expect(page.get_by_label("Require or forbid, with line 4")).to_be_focused()


def test_what_is_typed_while_the_server_is_away_is_saved_on_its_return(page, studio, quatrain):
    paste(page, quatrain)
    studio.kill()
    line(page, 2).fill("Not to be lost")
    page.get_by_role("link", name="Rondel").click()
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    studio.start()
    expect(page.get_by_role("alert")).to_be_hidden()
    page.reload()
    expect(line(page, 2)).to_have_value("Not to be lost")


def test_a_double_click_starts_one_piece_and_a_book_offers_its_tunes(page, studio, air):
    before = len(list(studio.folder.glob("*.json")))
    page.get_by_role("button", name="Start with the empty form").dblclick()
    expect(page.locator(".row")).to_have_count(14)
    assert len(list(studio.folder.glob("*.json"))) == before + 1
    page.go_back()
    page.get_by_label("Your poem or tune").fill(air + "\n" + air.replace("Low", "High"))
    press(page, "Find its form")
    press(page, "The High Road")
    expect(page.locator("#title")).to_have_value("The High Road")


def test_a_poem_says_its_facts_and_one_that_is_missing_is_named(page):
    page.get_by_role("textbox", name="About", exact=True).fill("Zofia moves away")
    page.get_by_label("It should say", exact=True).fill("- She is going to Lisbon.\n")
    page.get_by_label("Form", exact=False).first.select_option("couplet")
    written(page, "Write it")
    assert "Lisbon" in " ".join(lines(page))
    expect(page.locator("#remarks")).to_be_empty()
    page.locator("#facts summary").click()
    page.locator("#brief").fill("She is going to Lisbon.\nShe plays <b>the tuba</b>.")
    expect(page.locator("#remarks")).to_have_text("✕ Not said: She plays <b>the tuba</b>.")
    page.reload()
    expect(page.locator("#brief")).to_have_value(re.compile("tuba"))
