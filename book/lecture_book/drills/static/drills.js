// Runs the practice forms. Every answer, right or wrong, was worked out when the book was built.
(() => {
  async function typeset(element) {
    await window.MathJax?.startup?.promise;
    await window.MathJax?.typesetPromise?.([element]);
  }

  function say(form, verdict, ...words) {
    form.dataset.verdict = verdict;
    form.querySelector("[role=status]").replaceChildren(...words);
  }

  function check(form, tolerance) {
    const right = JSON.parse(form.dataset.right);
    const replies = [...form.querySelectorAll("[data-wrong]")];
    const mistakes = replies.map(reply => JSON.parse(reply.dataset.wrong));
    const { verdict, words, mistake } = drillMarking.judge(form.elements.answer.value, right, mistakes, tolerance);
    say(form, verdict, words, ...(replies[mistake]?.cloneNode(true).childNodes ?? []));
  }

  // Add up the lines of a derivation's rubric that the reader has ticked.
  function tally(form) {
    const [ticked, all] = [":checked", "[type=checkbox]"].map(selector => form.querySelectorAll(selector).length);
    say(form, ticked === all ? "right" : "", `You have ${ticked} of ${all}.`);
  }

  function show(drill, question) {
    drill.querySelector(".drill-question").replaceWith(question);
    for (const form of question.querySelectorAll("form")) {
      form.reset();
      form.querySelector("details").open = false;
      say(form, "");
    }
    question.querySelector("fieldset input, summary").focus();
    typeset(question);
  }

  for (const drill of document.querySelectorAll(".drill")) {
    const waiting = [...drill.querySelectorAll("template")].map(template => template.content.firstChild);
    const variants = [drill.querySelector(".drill-question"), ...waiting];
    let current = 0;
    drill.addEventListener("submit", event => {
      event.preventDefault();
      if (event.target.dataset.right) check(event.target, Number(drill.dataset.tolerance));
    });
    drill.addEventListener("input", ({ target }) => {
      if (target.type === "checkbox") tally(target.form);
      else say(target.form, "");
    });
    // The theme turns the page on a left or right arrow.
    drill.addEventListener("keydown", event => {
      if (event.key.startsWith("Arrow")) event.stopPropagation();
    });
    drill.querySelector(".drill-fresh")?.addEventListener("click", () => {
      current = (current + 1) % variants.length;
      show(drill, variants[current]);
    });
  }
})();
