// Runs the practice forms. Every answer, right or wrong, was worked out when the book was built.
(() => {
  async function typeset(element) {
    await window.MathJax?.startup?.promise;
    await window.MathJax?.typesetPromise?.([element]);
  }

  function say(form, verdict, ...words) {
    form.dataset.verdict = verdict;
    form.querySelector(".drill-verdict").replaceChildren(...words);
  }

  function check(form) {
    const right = JSON.parse(form.querySelector("[data-right]").dataset.right);
    const replies = [...form.querySelectorAll("[data-wrong]")];
    const mistakes = replies.map(reply => JSON.parse(reply.dataset.wrong));
    const tolerance = Number(form.dataset.tolerance);
    const { verdict, words, mistake } = drillMarking.judge(form.elements.answer.value, right, mistakes, tolerance);
    say(form, verdict, words, ...(replies[mistake]?.cloneNode(true).childNodes ?? []));
  }

  function show(form, template) {
    const question = form.querySelector(".drill-question");
    const working = form.querySelector(".drill-working");
    window.MathJax?.typesetClear?.([form]);
    question.replaceChildren(template.content.cloneNode(true));
    working.open = false;
    working.querySelector("p").innerHTML = question.querySelector("[data-right]").innerHTML;
    say(form, "");
    form.elements.answer.focus();
    typeset(form);
  }

  for (const form of document.querySelectorAll("form.drill")) {
    const templates = form.querySelectorAll("template");
    let current = 0;
    form.addEventListener("submit", event => {
      event.preventDefault();
      check(form);
    });
    form.addEventListener("input", () => say(form, ""));
    // The theme turns the page on a left or right arrow.
    form.addEventListener("keydown", event => {
      if (event.key.startsWith("Arrow")) event.stopPropagation();
    });
    form.querySelector(".drill-fresh")?.addEventListener("click", () => {
      current = (current + 1) % templates.length;
      show(form, templates[current]);
    });
  }
})();
