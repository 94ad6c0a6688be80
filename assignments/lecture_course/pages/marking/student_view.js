// Send a change of score from a student's view, and show what the gradebook then holds.
"use strict";

// A number with a decimal point or comma. Anything else is refused.
function typedScore(input) {
  const text = input.value.trim().replace(",", ".");
  if (/^(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new Error(`The score must be a number from 0 to ${input.dataset.points}.`);
}

async function ask(address, options) {
  const reply = await fetch(address, options).catch(() => {
    throw new Error("`lecture mark` does not answer. Start it again, and look at this score.");
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.text();
}

// Only the summary and this cell's form are replaced, so that whatever is typed in another form stays.
async function showStored(form) {
  const fresh = new DOMParser().parseFromString(await ask(location.href), "text/html");
  for (const id of ["summary", form.id]) document.getElementById(id).replaceWith(fresh.getElementById(id));
  const status = document.getElementById(form.id).querySelector(".stored");
  status.textContent = "Stored. The feedback is up to date.";
  status.focus();
}

async function send(form, isAutomatic) {
  const fields = form.querySelector("fieldset");
  try {
    const score = isAutomatic ? null : typedScore(form.elements.score);
    const regrade = { ...JSON.parse(form.dataset.cell), score, reason: form.elements.reason.value };
    fields.disabled = true;
    await ask(form.action, { method: "POST", body: JSON.stringify(regrade) });
    await showStored(form);
  } catch (error) {
    form.querySelector(".stored").textContent = "";
    form.querySelector(".problem").textContent = error.message;
    fields.disabled = false;
  }
}

addEventListener("submit", (event) => {
  if (!event.target.matches(".regrade")) return;
  event.preventDefault();
  send(event.target, event.submitter?.name === "automatic");
});

addEventListener("beforeunload", (event) => {
  const inputs = [...document.querySelectorAll(".regrade input")];
  if (inputs.some((input) => input.value !== input.defaultValue)) event.preventDefault();
});
