// The screen. Only HTML that the grader has sanitised is set as HTML; all else is set as text.

const MOST_KEYS = 9;
const LOOK_AHEAD = 3; // answers that are loaded before they are needed
const place = { question: null, group: null, answer: null };
const shown = { names: false, whole: false, answer: null }; // `answer` is the one on the screen
let reusable = []; // the comments on offer

const $ = (id) => document.getElementById(id);
const number = (value) => String(Number(value.toFixed(2))).replace("-", "−");

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (onclick, ...children) => element("button", { type: "button", onclick }, ...children);
const key = (name) => element("kbd", {}, name);

function goTo(answer, question) {
  const group = question.groups.find((group) => group.includes(answer));
  if (group !== place.group) rememberMark();
  if (question !== place.question) {
    $("task").innerHTML = question.task;
    $("model").innerHTML = question.model;
  }
  Object.assign(place, { question, group, answer });
  kept.place = [keyOf(question), answer.student];
  keep();
  $("problem").textContent = "";
  $("adding").hidden = true;
  $("comment").value = answer.given.comment;
  reusable = usedComments(question).slice(0, MOST_KEYS);
  showMark();
  return showAnswer();
}

function showMark() {
  const { question, answer } = place;
  const score = scoreOf(question, answer.given);
  const by = score !== null && answer.marker && answer.marker !== DATA.marker ? `, by ${answer.marker}` : "";
  $("verdict").textContent = score === null ? `Not marked, out of ${number(question.points)}` : `${number(score)} of ${number(question.points)}${by}`;
  $("verdict").className = score === null ? "" : "marked";
  if (!isScoreTyped) $("score").value = answer.given.score ?? "";
  showReach();
  $("accept").hidden = !answer.doubt || answer.automatic === null;
  $("accept").replaceChildren(key("a"), ` Accept the automatic ${number(answer.automatic ?? 0)}`);
  $("rubric").replaceChildren(...question.rubric.map((item, at) => rubricRow(item, at, question.item_html[item.id])));
  $("comments").replaceChildren(
    ...reusable.map((text, at) => element("li", {}, button(() => useComment(text), key(`⇧${at + 1}`), ` ${text}`))),
  );
  showRepeat();
  showConflict();
  $("names").ariaPressed = shown.names;
  $("whole").ariaPressed = shown.whole;
  showGroup();
  showSaving();
}

function showProgress() {
  let left = 0;
  const tabs = QUESTIONS.map((question) => {
    const groups = countedGroups(question);
    const marked = groups.filter((group) => isMarked(group[0].given)).length;
    left += groups.length - marked;
    const tab = button(() => openQuestion(question), `${question.title} `, element("small", {}, `${marked}/${groups.length}`));
    tab.ariaCurrent = question === place.question;
    return element("li", { className: marked === groups.length ? "finished" : "" }, tab);
  });
  $("questions").replaceChildren(...tabs);
  const next = DATA.is_live ? "Stop `lecture mark` with Ctrl+C, and export." : "Press “Save marks”, and send the file to the instructor.";
  $("done").textContent = `Everything is marked. ${next}`;
  $("done").hidden = left > 0;
}

function showSaving() {
  const messages = [...new Set(trouble.refusals)];
  if (messages.length) messages.push("Reload the page to see the marks as they are.");
  if (trouble.sending) {
    messages.push(`Not saved: ${trouble.sending} Still trying. If it has stopped, press “Save marks”, and give the file to lecture mark ${DATA.assignment} --merge.`);
  }
  if (trouble.storage && !DATA.is_live) messages.push(`${trouble.storage} Press “Save marks” often.`);
  $("alert").textContent = messages.join("\n");
  $("alert").hidden = !messages.length;
  $("save").hidden = DATA.is_live && !trouble.sending;
  if (DATA.is_live) $("saved").textContent = unsent() ? "Saving…" : "All stored in the gradebook";
  else $("saved").textContent = isUnexported() ? "Kept in this browser, and not yet saved to a file" : "No unsaved marks";
}

async function showAnswer() {
  const { question, answer } = place;
  shown.answer = null;
  $("answer").ariaBusy = true;
  const drawing = setOthersAside();
  let work;
  try {
    work = await workOf(answer);
  } catch (error) {
    $("answer").replaceChildren();
    $("notes").replaceChildren(element("p", {}, `This answer could not be loaded: ${error.message}`));
    return;
  }
  if (aside !== drawing) return;
  const own = work.answers[keyOf(question)];
  const cells = (shown.whole ? [...work.cells.keys()] : own).filter((at) => shown.names || !work.cells[at].names_them);
  $("answer").replaceChildren(...cells.map((at) => cellElement(work, at, own.includes(at))));
  $("answer").className = shown.whole ? "whole" : "";
  $("notes").replaceChildren(...notesOn(answer, work).map((parts) => element("p", {}, ...parts)));
  $("left").scrollTop = 0;
  if (!shown.whole && !(await showSheet(drawing))) return;
  $("answer").ariaBusy = false;
  if (shown.whole) $("answer").querySelector(".current")?.scrollIntoView({ block: "center" });
  shown.answer = answer;
  for (const { group } of unmarkedAfter().slice(0, LOOK_AHEAD)) workOf(group[0]);
}

// What a cell shows comes before its code, since that is what is marked.
function cellElement(work, at, isCurrent) {
  const { pieces, is_own } = work.cells[at];
  const [source, ...outputs] = pieces.map((name) => pieceOf(work, name));
  const html = shown.whole ? [source, ...outputs] : [...outputs, source];
  const cell = element("div", { className: `${is_own ? "own" : ""} ${isCurrent ? "current" : ""}`, innerHTML: html.join("") });
  for (const link of cell.querySelectorAll("a")) link.target = "_blank";
  for (const picture of cell.querySelectorAll("img:not([alt])")) picture.alt = "The student's picture";
  return cell;
}

function notesOn(answer, work) {
  const notes = [];
  if (answer.doubt) notes.push([`The grader could not ${answer.automatic === null ? "run all of it" : "tell"}: ${answer.doubt}.`]);
  if ((shown.whole ? [answer] : aside.members).every((member) => member.is_like_model)) {
    notes.push([element("b", {}, "✓ "), "Its printed text and plotted data are the model answer's."]);
  }
  if (answer.reopened && !isMarked(answer.given)) {
    notes.push([`${answer.reopened}${answer.earlier ? `, when it was given ${answer.earlier}` : ""}.`]);
  }
  if (work.elsewhere.includes(keyOf(place.question))) {
    notes.push(["Its own cell is blank, but the answer may be elsewhere. Press ", key("w"), " for the whole notebook."]);
  }
  if (work.attached.length) {
    notes.push(["Download: ", ...work.attached.flatMap((name, at) => [button(() => openFile(answer, name, at), name), " "])]);
  }
  return notes;
}

async function openFile(answer, name, at) {
  try {
    download(name.split("/").pop(), await attachedFile(answer, at));
  } catch (error) {
    $("problem").textContent = error.message;
  }
}
