"""The decks as a lecturer shows and prints them, and what the build says about a deck that is wrong."""

import io
import re
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader

from lecture_course.store.bundled import ROOT

DECKS = {path.stem: path.read_text(encoding="utf-8") for path in sorted((ROOT / "book/slides").glob("*.md"))}

EVERY_FAULT = """async () => {
  const faults = [];
  for (const [index, slide] of Reveal.getSlides().entries()) {
    Reveal.slide(index, 0, Infinity);
    await document.fonts.ready;
    faults.push(...slideFaults().map(fault => `${slide.querySelector('h1, h2').textContent}: ${fault}`));
  }
  return faults;
}"""


def show(page, site, deck):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto((site / f"slides/{deck}.html").as_uri())
    page.wait_for_selector(".reveal.ready")
    page.add_script_tag(path=Path(__file__).with_name("slides.js"))


def turn_to(page, selector):
    page.evaluate("name => Reveal.slide(Reveal.getSlides().findIndex(slide => slide.querySelector(name)))", selector)
    return page.locator(f"section.present {selector}").first


def place(page):
    return page.evaluate("Reveal.getIndices()")


@pytest.mark.parametrize("deck", DECKS)
def test_no_slide_overflows_or_has_broken_maths_and_nothing_is_fetched(page, site, deck):
    show(page, site, deck)
    assert page.evaluate(EVERY_FAULT) == []
    assert page.faults == []


@pytest.mark.parametrize("deck", DECKS)
def test_a_deck_has_questions_steps_and_timed_notes_that_fill_the_lecture(site, deck):
    built = (site / f"slides/{deck}.html").read_text(encoding="utf-8")
    seconds = [int(timing) for timing in re.findall(r'<section data-timing="(\d+)"', built)]
    assert min(seconds) > 0
    assert sum(seconds) == 60 * int(re.search(r"(?m)^minutes: (\d+)", DECKS[deck])[1])
    assert built.count('class="question ') == built.count('class="answer ') >= 2
    assert "by-rows" in built


def test_the_routes_lead_to_all_seven_decks_and_search_finds_none(page, site):
    page.goto((site / "book/pages/routes.html").as_uri())
    page.locator("article").get_by_role("link", name="slides", exact=True).click()
    page.wait_for_url("**/slides/index.html")
    assert [link.get_attribute("href") for link in page.locator("li a").all()] == [f"{deck}.html" for deck in DECKS]
    assert len(DECKS) == 7
    assert "slides/" not in (site / "searchindex.js").read_text(encoding="utf-8")


def test_figures_keep_the_arrow_keys_and_a_remote_still_turns_the_page(page, site):
    show(page, site, "lecture6")
    for selector, reading in [(".drag-handle", ".drag-reading"), (".slider input", ".slider output")]:
        control = turn_to(page, selector)
        page.wait_for_function("name => document.querySelector(name).textContent", arg=f".present {reading}")
        before, here = page.inner_text(f".present {reading}"), place(page)
        control.press("ArrowRight")
        assert page.inner_text(f".present {reading}") != before
        assert place(page) == here
        page.keyboard.press("PageDown")
        assert place(page) != here


def test_a_deck_prints_one_slide_a_page_with_its_answers_and_without_its_notes(page, site):
    show(page, site, "lecture6")
    titles = page.locator(".sheet :is(h1, h2)").all_text_contents()
    sheets = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(sheets) == len(titles)
    texts = ["".join(sheet.extract_text().split()) for sheet in sheets]
    assert all(f"{number}/{len(titles)}" in text for number, text in enumerate(texts, start=1))
    assert not any("forthisslide" in text for text in texts)
    page.emulate_media(media="print")
    assert all(step.is_visible() for step in page.locator(".fragment").all())


CHAPTER = r"""
# Ridge

:::{admonition} Theorem: the ridge path
$$ w \to 0 $$ (ridge-limit)
:::

:::{admonition} Theorem: the ridge path's end
It is {eq}`ridge-limit`.
:::
"""

GOOD = r"""# A lecture

```{notes} 1.5
Welcome.
```

## Theorems

```{book-theorem} ridge: The Ridge  Path
```

```{book-theorem} ridge: path's end
```

Read [the chapter](../pages/ridge.md), but not [the lasso](../pages/lasso.md#corners).

### A heading within a slide

```{notes} 2
Say that $w$ shrinks.
```

## Steps

:::{steps}
$$
\begin{aligned} a &= \begin{pmatrix} 1 \\ 2 \end{pmatrix} \\ &= b \end{aligned}
$$

- One
- Two
:::

::::{question}
Why?

:::{answer}
Because.
:::
::::
"""

UGLY = "# Ugly\n\n## Tall\n\n" + "- A line\n" * 20 + "\n## Wide\n\n$$" + "a + " * 60 + "a$$\n\n## Broken\n\n$\\nosuch$"

# What a deck holds under its title, and what the build must say about it.
WRONG = {
    "misspelt": ("```{book-theorem} ridge: the rigde path\n```", "The nearest are:\n  - the ridge path\n"),
    "vague": ("```{book-theorem} ridge: path\n```", "more than one theorem in ridge"),
    "chapter": ("```{book-figure} rigde: a curve\n```", 'no chapter called "rigde". The nearest are:\n  - ridge'),
    "figure": ("```{book-figure} ridge: a curve\n```", 'no figure in ridge has the words "a curve"'),
    "colon": ("```{book-figure} ridge\n```", "a chapter, a colon and some words"),
    "label": ("```{book-equation} ridge-limits\n```", "The nearest are:\n  - ridge-limit"),
    "number": ("{glue:text}`nothing`", 'no chapter quotes a number called "nothing"'),
    "minutes": ("```{notes} soon\nWords.\n```", "takes a number of minutes"),
    "picture": ("![A map](absent.png)", "there is no picture at"),
    "link": ("[Gone](../pages/gone.md)", "gone.md"),
}

CONFIGURATION = """
extensions = ["myst_nb", "sphinx-mathjax-offline", "lecture_book.slides"]
myst_enable_extensions = ["colon_fence", "dollarmath"]
include_patterns = ["book/pages/*.md"]
root_doc = "book/pages/ridge"
numfig = True
slides_optional = ["optional"]
left_out = {"lasso": "The lasso"}

def setup(app):
    from lecture_book.theorem_numbers import count_theorems, number_theorems
    app.connect("doctree-read", count_theorems)
    app.connect("doctree-resolved", number_theorems)
"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """The site of a book of one chapter with good and bad decks, and the build that made it."""
    folder = tmp_path_factory.mktemp("slides")
    decks = {name: f"# A title\n\n{text}\n" for name, (text, _) in WRONG.items()}
    decks |= {"ugly": UGLY, "optional": decks["chapter"], "untitled": "Only words."}
    decks["good"] = "\ufeff" + GOOD.replace("\n", "\r\n")  # as Notepad saves it
    files = {f"book/slides/{name}.md": text for name, text in decks.items()}
    for name, text in {**files, "conf.py": CONFIGURATION, "book/pages/ridge.md": CHAPTER}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    command = [sys.executable, "-m", "sphinx", "-q", "-W", "--keep-going", folder, folder / "html"]
    return folder / "html", subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("deck", WRONG)
def test_a_wrong_deck_fails_the_build_with_its_line_and_cause(small, deck):
    _, build = small
    assert build.returncode
    (message,) = re.findall(rf"slides/{deck}\.md:3: .*\n(?:  - .*\n)*", build.stderr)
    assert WRONG[deck][1] in message


def test_a_deck_needs_a_title(small):
    assert "untitled.md:1: WARNING: a deck must begin with its title" in small[1].stderr


def test_an_optional_deck_that_needs_a_missing_chapter_is_left_out_quietly(small):
    site, build = small
    assert "optional" not in build.stderr + (site / "slides/index.html").read_text(encoding="utf-8")
    assert not (site / "slides/optional.html").exists()


def test_theorems_keep_their_numbers_and_links_reach_the_chapters_that_exist(page, small):
    site, build = small
    assert "good.md" not in build.stderr
    show(page, site, "good")
    assert page.locator("section").count() == 3
    titles = page.locator(".admonition-title").all_text_contents()
    assert titles == ["Theorem 1: the ridge path", "Theorem 2: the ridge path’s end"]
    assert page.locator(".eqno").text_content().startswith("(1)")
    links = {link.text_content(): link.get_attribute("href") for link in page.locator(".content p a").all()}
    assert links == {"(1)": "../book/pages/ridge.html#equation-ridge-limit", "the chapter": "../book/pages/ridge.html"}


def test_each_row_item_and_answer_waits_for_a_key(page, small):
    show(page, small[0], "good")
    turn_to(page, ".question")
    steps = [page.locator(".by-rows"), page.locator("mjx-mtr.fragment")]
    steps += [page.locator(".slides").get_by_text(words, exact=True) for words in ("One", "Two", "Because.")]
    for shown in range(len(steps) + 1):
        assert [step.is_visible() for step in steps] == [index < shown for index in range(len(steps))]
        page.keyboard.press("Space")


def test_the_speakers_window_shows_the_notes_with_their_maths_and_clock(page, small):
    show(page, small[0], "good")
    assert not turn_to(page, "aside math").is_visible()
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes .value")
    notes.locator("math").wait_for()
    assert "2:00 for this slide, from 1:30 to 3:30." in notes.inner_text()


def test_the_inspection_finds_a_slide_that_is_too_tall_too_wide_or_broken(page, small):
    show(page, small[0], "ugly")
    faults = "\n".join(page.evaluate(EVERY_FAULT))
    assert "Tall: too tall" in faults and "Wide: too wide" in faults and "Broken: broken maths" in faults
