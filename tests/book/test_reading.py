"""The built book on a phone."""

import pytest
from playwright.sync_api import expect

from ..long import one_then_all
from .test_book import CHAPTERS, LIGHT, WITH_SLIDERS, visit

PHONE = {"width": 390, "height": 800}


@pytest.mark.parametrize("name", one_then_all("lasso", CHAPTERS))  # no equation of LIGHT is cut off
def test_on_a_phone_numbers_are_below_and_just_the_cut_off_equations_have_the_cue(page, site, name):
    page.set_viewport_size(PHONE)
    visit(page, site, name)
    page.evaluate("new Promise(done => setTimeout(done))")  # the page looks again just after a box unfolds
    equations = page.evaluate("equations()")
    assert [equation for equation in equations if equation["cutOff"] != equation["cue"]] == []
    assert [equation for equation in equations if equation["numberBeside"]] == []


def test_the_cue_comes_and_goes_with_the_room(page, site):
    visit(page, site, LIGHT)
    page.set_viewport_size({"width": 200, "height": 800})
    page.wait_for_function("equations().some(equation => equation.cutOff && equation.cue)")
    page.set_viewport_size({"width": 1600, "height": 800})
    page.wait_for_function("equations().every(equation => !equation.cue)")


@pytest.mark.parametrize("name", ["notation", "overfitting"])
def test_just_the_tables_and_printouts_that_are_cut_off_have_the_cue(page, site, name):
    page.set_viewport_size({"width": 300, "height": 800})
    visit(page, site, name)
    page.evaluate("new Promise(done => setTimeout(done))")
    tables = page.evaluate("tables()")
    assert any(table["cutOff"] for table in tables)
    assert [table for table in tables if table["cutOff"] != table["cue"]] == []


def test_the_contents_drawer_closes_on_the_chosen_section(page, site):
    page.set_viewport_size(PHONE)
    visit(page, site, LIGHT)
    page.click("button.secondary-toggle")
    page.locator("dialog[open]").get_by_role("link", name="Exercises").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#exercises > h2")).to_be_in_viewport()


@pytest.mark.parametrize("name", one_then_all(LIGHT, WITH_SLIDERS))
def test_on_a_phone_a_sliders_track_is_long_and_tall_enough_for_a_thumb(page, site, name):
    page.set_viewport_size(PHONE)
    visit(page, site, name)
    tracks = [track.bounding_box() for track in page.locator(".slider input").all()]
    assert min(track["width"] for track in tracks) >= 180
    assert min(track["height"] for track in tracks) >= 40
