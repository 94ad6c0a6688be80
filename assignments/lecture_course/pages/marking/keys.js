// What each key and button does.

let waiting = Promise.resolve(); // a key waits for the answer before it to be shown, so that none is marked unseen
let commenting = null; // the step to undo that the comment being typed has made: all of that typing is one step
let isScoreTyped = false; // the score box holds text that has not been given yet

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

async function undo() {
  const last = undoable.pop();
  if (!last) return;
  const objection = last.undo();
  splitGroups(last.question, []);
  await goTo(last.answer, last.question);
  $("problem").textContent = objection ?? "";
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
  j: () => takeSide(0),
  k: () => takeSide(1),
  l: () => takeSide(2),
  u: undo,
  n: () => flip("names"),
  w: () => flip("whole"),
};
// These move the focus, so they act at once: the next key is already typed into the field.
const FIELDS = {
  c: () => $("comment").focus(),
  s: () => $("score").select(),
  r: () => openItemForm(null),
};

function act(name, item) {
  if (name in FIELDS) return FIELDS[name]();
  inTurn(ACTIONS[name] && !item ? ACTIONS[name] : () => toggle(item ?? place.question.rubric[name - 1]));
}

function inTurn(action) {
  commenting = null;
  if (!typeScore()) return $("score").focus();
  waiting = waiting.then(action).catch((error) => ($("problem").textContent = error.message));
}

// A number with a decimal point or comma, within these bounds; or else null, and a message.
function readNumber(input, least, most) {
  const text = input.value.trim().replace(",", ".").replace("−", "-");
  const isPossible = /^[-+]?(\d+\.?\d*|\.\d+)$/.test(text) && least <= Number(text) && Number(text) <= most;
  $("problem").textContent = isPossible ? "" : `“${input.value}” is not a number from ${number(least)} to ${number(most)}.`;
  return isPossible ? Number(text) : null;
}

// Gives the score that has been typed, if there is one. Returns false while the box holds something else.
function typeScore() {
  if (!isScoreTyped) return true;
  const { question, group, answer } = place;
  const isBlank = !$("score").value.trim();
  const score = isBlank ? null : readNumber($("score"), 0, question.points);
  if (!isBlank && score === null) {
    $("problem").append(" Correct it, or press Escape.");
    return false;
  }
  isScoreTyped = false;
  $("problem").textContent = "";
  if (score !== answer.given.score) giveMark(question, group, { score });
  showMark();
  return true;
}

function dropScore() {
  isScoreTyped = false;
  $("problem").textContent = "";
  showMark();
}

function typeComment() {
  const { question, group } = place;
  const isSameStep = commenting && commenting === undoable.at(-1) && group.every((answer) => commenting.before.has(answer));
  giveMark(question, group, { comment: $("comment").value.trim() }, isSameStep && commenting.before.size === group.length);
  commenting = undoable.at(-1);
  showSaving();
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
    if (!typeScore()) dropScore();
    field.blur();
  } else if (event.key === "Enter" && !event.shiftKey && !field.form) {
    event.preventDefault();
    if (!typeScore()) return;
    field.blur();
    if (field.id && isMarked(place.answer.given)) act("Enter");
  }
}

// The name of a key, the same on every layout. A digit goes by its place in the top row, since AZERTY puts it under
// Shift. A letter goes by its place only where the alphabet is not Latin, and Shift alone makes it a capital.
function nameOfKey({ key, code, shiftKey }) {
  const digit = /^Digit(\d)$/.exec(code)?.[1];
  const isOwnSign = !/\d/.test(key) && (key in ACTIONS || key in FIELDS); // such as a "/" that shares a digit's key
  if (digit && !isOwnSign) return shiftKey ? `Shift+${digit}` : digit;
  if (key.length > 1 && !/^\p{L}$/u.test(key)) return key;
  const isOtherAlphabet = /[\p{L}\p{M}]/u.test(key) && !/\p{Script=Latin}/u.test(key);
  const letter = isOtherAlphabet ? (/^Key(.)$/.exec(code)?.[1] ?? key) : key;
  return shiftKey ? letter.toUpperCase() : letter.toLowerCase();
}

const mayRepeat = (name) => /^(Arrow|g$)/i.test(name); // any other key marks one answer, however long it is held

function keyOnPage(event) {
  const name = nameOfKey(event);
  const comment = reusable[/^Shift\+(\d)$/.exec(name)?.[1] - 1];
  let action = null;
  if (event.altKey || (name === "Enter" && event.target.matches("button, a, summary"))) {
    if (event.repeat && name === "Enter") event.preventDefault();
  } else if (event.ctrlKey || event.metaKey) {
    if (name === "z") action = () => act("u");
  } else if (name in ACTIONS || name in FIELDS || /^[1-9]$/.test(name)) {
    action = () => act(name);
  } else if (comment) {
    action = () => useComment(comment);
  }
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || mayRepeat(name)) action();
}

function keyAnywhere(event) {
  // These belong to the input method. Safari ends the composition first, and says so only by the key's code.
  if (event.isComposing || event.keyCode === 229) return;
  (event.target.matches("input, textarea") ? keyInField : keyOnPage)(event);
}

// Runs before a button's own action, and may stop it.
function beforeClick(event) {
  const control = event.target.closest("button");
  if (!control) return;
  const isDouble = event.detail > 1 && !mayRepeat(control.dataset.key ?? "");
  if (isDouble || !typeScore()) {
    event.preventDefault();
    event.stopPropagation();
  }
  // After a click, Enter must move on, and not press that button again.
  if (event.detail > 0 && !isScoreTyped) for (const focused of [control, $("score")]) focused.blur();
}

function listen() {
  addEventListener("keydown", keyAnywhere);
  addEventListener("click", beforeClick, { capture: true });
  // Leaving the score box replaces the buttons, so it waits until the click on one of them has arrived.
  addEventListener("mousedown", (event) => isScoreTyped && event.target.closest("button") && event.preventDefault());
  addEventListener("pagehide", typeScore);
  addEventListener("beforeunload", (event) => {
    typeScore();
    if (unsent() && (trouble.sending || trouble.storage)) event.preventDefault();
  });
  for (const control of document.querySelectorAll("[data-key]")) control.onclick = () => act(control.dataset.key);
  $("score").oninput = () => (isScoreTyped = true);
  $("score").onblur = typeScore;
  $("comment").oninput = typeComment;
  listenToItemForm();
  listenToOtherTabs();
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
