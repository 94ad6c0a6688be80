// A phone hides scroll bars, so whatever is cut off at the side can look complete. The class "scrolls" gives it a cue.
function markScrollers() {
  for (const frame of document.querySelectorAll("article :is(div.math mjx-container, span.math)")) {
    const formula = frame.querySelector("mjx-math");
    const overflows = formula?.getBoundingClientRect().width > frame.getBoundingClientRect().width + 1;
    frame.closest(".math").classList.toggle("scrolls", overflows);
  }
  for (const frame of document.querySelectorAll("article :is(.pst-scrollable-table-container, .text_html, pre)")) {
    frame.classList.toggle("scrolls", frame.scrollWidth > frame.clientWidth + 1);
  }
  // Whatever scrolls sideways must be reachable by keyboard, and only the laid-out page knows what that is.
  for (const box of document.querySelectorAll("article :is(pre, mjx-container, div, span.math, table, dt)")) {
    if (box.scrollWidth > box.clientWidth && /auto|scroll/.test(getComputedStyle(box).overflowX)) box.tabIndex = 0;
  }
}
addEventListener("load", () => Promise.resolve(window.MathJax?.startup?.promise).then(markScrollers));
addEventListener("resize", markScrollers);
addEventListener("click", () => setTimeout(markScrollers));

// The theme labels some controls with words other than those that they show, which defeats voice control.
for (const icon of document.querySelectorAll(".theme-switch-button [title]")) icon.removeAttribute("title");
for (const control of document.querySelectorAll("summary, .search-button-field")) control.removeAttribute("aria-label");

// On a phone the Contents drawer covers the page, and the theme leaves it open over the section that was chosen.
addEventListener("click", event => event.target.closest("dialog[id$='sidebar-modal'] a")?.closest("dialog").close());
