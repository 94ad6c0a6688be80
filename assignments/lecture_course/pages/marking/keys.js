// What each key and button does.

let waiting = Promise.resolve(); // a key waits for the answer before it to be shown, so that none is marked unseen
let commented = null; // the group whose comment is being typed: all of that is one step to undo

// The groups that still need a mark, from the one after this, round to the one before it.
function unmarkedAfter() {
  const places = allPlaces();
  const at = places.findIndex(({ group }) => group === place.group);
  return [...places.slice(at + 1), ...places.slice(0, Math.max(at, 0))].filter(({ group }) => !isMarked(group[0].given));
}

function moveOn() {
  const [next] = unmarkedAfter();
  return next ? goTo(next.group[0], next.question) : showMark();
}

function step(by) {
  const places = allPlaces();
  const next = places[places.findIndex(({ group }) => group === place.group) + by];
  return next && goTo(next.group[0], next.question);
}

function stepInGroup(by) {
  const { question, group, answer } = place;
  return goTo(group.at((group.indexOf(answer) + by) % group.length), question);
}

function openQuestion(question) {
  const group = question.groups.find((group) => !isMarked(group[0].given)) ?? question.groups[0];
  return goTo(group[0], question);
}

function markAndMoveOn(change) {
  if (shown.answer !== place.answer) return showAnswer();
  giveMark(place.question, place.group, change);
  return moveOn();
}

function toggle(item) {
  if (item && shown.answer === place.answer) toggleItem(place.question, place.group, item);
  showMark();
}

function undo() {
  const last = undoable.pop();
  last?.undo();
  return last && goTo(last.answer, last.question);
}

function flip(setting) {
  shown[setting] = !shown[setting];
  showMark();
  return showAnswer();
}

const ACTIONS = {
  f: () => markAndMoveOn(fullMarks(place.question)),
  0: () => markAndMoveOn({ items: [], score: 0 }),
  a: () => !$("accept").hidden && markAndMoveOn({ items: [], score: place.answer.automatic }),
  Enter: moveOn,
  ArrowRight: () => step(1),
  ArrowLeft: () => step(-1),
  q: () => openQuestion(QUESTIONS[(QUESTIONS.indexOf(place.question) + 1) % QUESTIONS.length]),
  g: () => stepInGroup(1),
  G: () => stepInGroup(-1),
  x: () => {
    if (place.group.length === 1) return;
    takeOut(place.question, place.group, place.answer);
    return goTo(place.answer, place.question);
  },
  u: undo,
  n: () => flip("names"),
  w: () => flip("whole"),
};
// These move the focus, so they act at once: the next key is already typed into the field.
const FIELDS = {
  c: () => $("comment").focus(),
  s: () => $("score").select(),
  r: () => {
    $("adding").hidden = false;
    $("new-text").focus();
  },
};

function act(name, item) {
  if (name in FIELDS) return FIELDS[name]();
  inTurn(ACTIONS[name] && !item ? ACTIONS[name] : () => toggle(item ?? place.question.rubric[name - 1]));
}

function inTurn(action) {
  commented = null;
  waiting = waiting.then(action).catch((error) => ($("problem").textContent = error.message));
}

// A number with a decimal point or comma, within these bounds; or else null, and a message.
function readNumber(input, least, most) {
  const text = input.value.trim().replace(",", ".").replace("−", "-");
  const isPossible = /^[-+]?(\d+\.?\d*|\.\d+)$/.test(text) && least <= Number(text) && Number(text) <= most;
  $("problem").textContent = isPossible ? "" : `“${input.value}” is not a number from ${number(least)} to ${number(most)}.`;
  return isPossible ? Number(text) : null;
}

function typeScore() {
  const { question, group, answer } = place;
  const isBlank = !$("score").value.trim();
  const score = isBlank ? null : readNumber($("score"), 0, question.points);
  if (!isBlank && score === null) return false;
  if (score !== answer.given.score) giveMark(question, group, { score });
  showMark();
  return true;
}

function changePoints(item, input) {
  const points = readNumber(input, -place.question.points, place.question.points);
  const turned = points === null ? 0 : marksTurnedBy(place.question, item, points);
  if (turned) {
    $("problem").textContent =
      `Not changed: ${turned} of the marks given would switch between counting down from full marks and counting up from 0.` +
      " Add a new item instead, or untick those marks first.";
  } else if (points !== null) setPoints(place.question, place.group, item, points);
  setTimeout(showMark); // it replaces this field, which the browser is still leaving
}

function useComment(text) {
  inTurn(() => {
    const now = place.answer.given.comment;
    const without = now.replace(text, "").trim();
    $("comment").value = without === now.trim() ? `${without}\n\n${text}`.trim() : without;
    giveMark(place.question, place.group, { comment: $("comment").value });
    showMark();
  });
}

function keyInField(event) {
  const field = event.target;
  if (event.key === "Escape") {
    $("adding").hidden = true;
    field.blur();
  } else if (event.key === "Enter" && !event.shiftKey && !event.isComposing && !field.form) {
    event.preventDefault();
    if (field === $("score") && !typeScore()) return;
    field.blur();
    if (field.id && isMarked(place.answer.given)) act("Enter");
  }
}

function keyOnPage(event) {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  let action = null;
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "z") action = () => act("u");
  } else if (event.altKey || (event.key === "Enter" && event.target.matches("button, a"))) {
    return;
  } else if (event.key in ACTIONS || event.key in FIELDS || /^[1-9]$/.test(event.key)) {
    action = () => act(event.key);
  } else if (event.shiftKey && reusable[digit - 1]) {
    action = () => useComment(reusable[digit - 1]);
  }
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow") || event.key === "g") action(); // a held key marks one answer
}

function listen() {
  addEventListener("keydown", (event) => (event.target.matches("input, textarea") ? keyInField : keyOnPage)(event));
  // After a click, Enter must move on, and not press that button again.
  addEventListener("click", (event) => event.detail > 0 && event.target.closest("button")?.blur());
  addEventListener("beforeunload", (event) => unsent() && (trouble.sending || trouble.storage) && event.preventDefault());
  for (const control of document.querySelectorAll("[data-key]")) control.onclick = () => act(control.dataset.key);
  $("score").onchange = typeScore;
  $("comment").oninput = () => {
    const comment = $("comment").value.trim();
    giveMark(place.question, place.group, { comment }, commented === place.group);
    commented = place.group;
    showSaving();
  };
  $("adding").onsubmit = (event) => {
    event.preventDefault();
    const points = readNumber($("new-points"), -place.question.points, place.question.points);
    if (points === null || !$("new-text").value.trim()) return;
    addItem(place.question, $("new-text").value.trim(), points);
    $("adding").reset();
    $("adding").hidden = true;
    document.activeElement.blur();
    showMark();
  };
}

function start() {
  restore();
  $("save").onclick = saveFile;
  if (!QUESTIONS.length) {
    document.querySelector("main").replaceChildren(element("p", { id: "done" }, "There is nothing to mark."));
    return;
  }
  listen();
  const question = QUESTIONS.find((question) => keyOf(question) === kept.place?.[0]);
  const answer = question?.groups.flat().find((answer) => answer.student === kept.place[1]);
  const first = unmarkedAfter()[0] ?? allPlaces()[0];
  waiting = answer ? goTo(answer, question) : goTo(first.group[0], first.question);
  send();
}

start();
