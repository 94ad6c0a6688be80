"""The built book, as a reader meets it. These tests share one build, so they share one file."""

import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from lecture_course import CourseError
from lecture_course.commands.book import build, build_pdf
from lecture_course.store.bundled import ROOT

from ..long import one_then_all

PAGES = sorted(path.stem for path in (ROOT / "book/pages").glob("*.md"))
CHAPTERS = [name for name in PAGES if "{code-cell}" in (ROOT / f"book/pages/{name}.md").read_text()]
WITH_SLIDERS = [name for name in CHAPTERS if "slider(" in (ROOT / f"book/pages/{name}.md").read_text()]
LIGHT = "overfitting"  # the chapter with the fewest formulas, which take most of a page's time to load


def visit(page, site, name):
    page.goto((site / f"book/pages/{name}.html").as_uri())
    page.evaluate("window.MathJax?.startup?.promise")
    page.add_style_tag(content="* { transition: none !important; animation: none !important; }")
    page.add_script_tag(path=Path(__file__).with_name("inspect.js"))
    page.evaluate("unfold()")


@pytest.mark.parametrize("name", one_then_all("lasso", PAGES))
def test_a_page_is_whole_on_a_phone_with_no_network(page, site, name):
    page.set_viewport_size({"width": 375, "height": 800})
    visit(page, site, name)
    assert page.evaluate("rawTex()") == []
    assert page.evaluate("cutOff()") == []
    for alt in page.eval_on_selector_all("article img", "images => images.map(image => image.alt)"):
        assert len(alt.split()) >= 6, alt
    assert page.faults == []


@pytest.mark.parametrize("name", one_then_all(LIGHT, PAGES))
def test_axe_finds_nothing_serious_light_on_a_phone_or_dark_on_a_desk(page, site, axe, name):
    for scheme, width in [("light", 375), ("dark", 1280)]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        visit(page, site, name)
        page.evaluate(axe)
        assert page.evaluate("seriousFindings()") == []


@pytest.mark.parametrize("name", one_then_all(LIGHT, WITH_SLIDERS))
def test_every_slider_moves_by_keyboard(page, site, name):
    visit(page, site, name)
    sliders = page.locator(".slider").all()
    for slider in sliders:
        seen = []
        for key in ("Home", "ArrowRight", "End"):
            slider.locator("input").press(key)
            slider.locator("img").evaluate("image => image.decode()")
            seen.append((slider.locator("output").inner_text(), slider.locator("img").get_attribute("src")))
        assert len({label for label, _ in seen}) == len({picture for _, picture in seen}) == 3
        assert page.url.endswith(f"{name}.html")
    assert sliders and len(WITH_SLIDERS) >= 8 and page.faults == []


def test_the_menus_open_on_a_phone(page, site):
    page.set_viewport_size({"width": 375, "height": 800})
    for button, link in [("primary-toggle", "Ridge and Lq"), ("secondary-toggle", "Bias and variance")]:
        visit(page, site, LIGHT)
        page.click(f"button.{button} >> visible=true")
        expect(page.locator("dialog[open]").get_by_role("link", name=link)).to_be_in_viewport()


def test_search_finds_a_chapter(page, site):
    page.goto((site / "search.html").as_uri() + "?q=subgradient")
    expect(page.locator("#search-results a[href*='lasso.html']").first).to_be_visible()


@pytest.mark.skipif(not shutil.which("latexmk"), reason="needs LaTeX")
@pytest.mark.long
def test_the_pdf_builds_with_every_character_and_reference(site):
    log = build_pdf(ROOT, ROOT).with_suffix(".log").read_text(errors="replace")
    assert re.findall(r"Missing character.*|.*undefined references", log) == []


def test_without_latex_the_message_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(CourseError, match="apt-get install latexmk"):
        build_pdf(ROOT, tmp_path)


@pytest.mark.long
def test_a_library_change_reruns_the_chapters_and_a_false_result_fails_the_build(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "lecture_lib", tmp_path / "code/lecture_lib")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "code"), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/pages/index\n")
    (tmp_path / "book/pages").mkdir(parents=True)
    front = (ROOT / "book/pages/lasso.md").read_text().split("\n# ")[0]
    cell = "import lecture_lib\nassert lecture_lib.MARK < 3\nprint(f'mark={lecture_lib.MARK}')"
    (tmp_path / "book/pages/index.md").write_text(f"{front}\n# One\n\n```{{code-cell}}\n{cell}\n```\n")

    def built_with(mark):
        with (tmp_path / "code/lecture_lib/__init__.py").open("a") as file:
            file.write(f"MARK = {mark}\n")
        return (build(tmp_path, tmp_path).parent / "book/pages/index.html").read_text()

    assert "mark=1" in built_with(1)
    assert "mark=2" in built_with(2)
    with pytest.raises(CourseError, match="AssertionError"):
        built_with(3)
