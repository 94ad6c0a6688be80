// Every change is first kept in the browser, so that a reload loses nothing. A served page then sends it to the
// gradebook, and forgets it once it is there. A shared page keeps all of them, for the file that "Save marks" writes.

const RETRY_MS = 2000;
const kept = { marks: {}, items: {}, takenOut: [], place: null, exported: "", latest: "" };
const trouble = { storage: "", sending: "", refusals: [] };
let isSending = false;

const nameOf = (mark) => `${keyOf(mark)}/${mark.student}`;

function restore() {
  try {
    Object.assign(kept, JSON.parse(localStorage.getItem(DATA.storage)));
  } catch {
    trouble.storage = "This browser cannot keep your work between reloads.";
  }
  for (const question of QUESTIONS) {
    for (const item of question.rubric) item.before = item.points;
    for (const change of Object.values(kept.items).filter((change) => keyOf(change) === keyOf(question))) {
      const item = question.rubric.find((item) => item.id === change.id);
      if (!item) question.rubric.push({ ...change });
      else if (change.at > item.at) Object.assign(item, { points: change.points, is_waived: change.is_waived });
    }
    for (const answer of question.groups.flat()) {
      answer.before = answer.given;
      const change = kept.marks[`${keyOf(question)}/${answer.student}`];
      if (change?.answer === answer.answer) answer.given = change.given;
    }
    splitGroups(question, kept.takenOut);
  }
}

function keep() {
  try {
    localStorage.setItem(DATA.storage, JSON.stringify(kept));
    trouble.storage = "";
  } catch {
    trouble.storage = "This browser cannot keep your work between reloads.";
  }
}

// Later changes have later times, even within a millisecond or after the clock has been set back.
function now() {
  kept.latest = new Date(Math.max(Date.now(), (Date.parse(kept.latest) || 0) + 1)).toISOString();
  return kept.latest;
}

function noteMarks(question, answers) {
  const { notebook, cell } = question;
  const at = now();
  for (const { student, answer, before, given } of answers) {
    const shown = countOf(question, given);
    kept.marks[`${keyOf(question)}/${student}`] = { student, notebook, cell, answer, before, given, at, shown };
  }
  keep();
  send();
}

function noteItem(question, { id, text, points, is_waived, before }) {
  const { notebook, cell } = question;
  kept.items[`${keyOf(question)}/${id}`] = { notebook, cell, id, text, points, is_waived, before, at: now() };
  keep();
  send();
}

function noteTakenOut(question, answer, isOut) {
  const name = `${keyOf(question)}/${answer.student}`;
  kept.takenOut = kept.takenOut.filter((other) => other !== name);
  if (isOut) kept.takenOut.push(name);
  keep();
}

function changes() {
  const { format, assignment, marker } = DATA;
  return { format, assignment, marker, marks: Object.values(kept.marks), items: Object.values(kept.items) };
}

const unsent = () => Object.keys(kept.marks).length + Object.keys(kept.items).length;

async function request(path, options) {
  const reply = await fetch(path + location.search, options);
  if (!reply.ok) throw new Error(await reply.text());
  return reply;
}

async function send() {
  if (!DATA.is_live || isSending || !unsent()) return;
  isSending = true;
  const sent = changes();
  try {
    const refusals = await (await request("save", { method: "POST", body: JSON.stringify(sent) })).json();
    const refused = new Set(refusals.filter((refusal) => refusal.is_mark).map(nameOf));
    noteStored(sent.marks.filter((mark) => !refused.has(nameOf(mark))));
    forget(kept.marks, sent.marks);
    forget(kept.items, sent.items);
    keep();
    trouble.sending = "";
    refusals.forEach(withdraw);
  } catch (error) {
    trouble.sending = error instanceof TypeError ? "`lecture mark` does not answer." : error.message;
  }
  isSending = false;
  setTimeout(send, trouble.sending ? RETRY_MS : 0);
  showSaving();
}

// The gradebook takes a change only from a page that knows what it holds.
function noteStored(marks) {
  const stored = new Map(marks.map((mark) => [nameOf(mark), mark.given]));
  for (const question of QUESTIONS.filter((question) => marks.some((mark) => keyOf(mark) === keyOf(question)))) {
    for (const answer of question.groups.flat()) {
      const name = `${keyOf(question)}/${answer.student}`;
      if (!stored.has(name)) continue;
      answer.before = stored.get(name);
      if (kept.marks[name]) kept.marks[name].before = answer.before;
    }
  }
}

// Except what has been changed again since it was sent.
function forget(table, sent) {
  const done = new Set(sent);
  for (const [name, change] of Object.entries(table)) {
    if (done.has(change)) delete table[name];
  }
}

function withdraw(refusal) {
  const question = QUESTIONS.find((question) => keyOf(question) === keyOf(refusal));
  trouble.refusals.push(`${refusal.is_mark ? "A mark" : "A rubric item"} in ${refusal.cell} was not saved: ${refusal.text}. Reload to see what is stored.`);
  const answer = question?.groups.flat().find((answer) => answer.student === refusal.student);
  if (answer) {
    answer.given = answer.before;
    splitGroups(question, kept.takenOut);
    goTo(place.answer, place.question);
  }
}

function download(name, blob) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function saveFile() {
  download(`${DATA.assignment}-${DATA.marker}.json`, new Blob([JSON.stringify(changes())], { type: "application/json" }));
  kept.exported = kept.latest;
  keep();
  showSaving();
}

// A notebook is fetched, or read from this file, when it is first needed.
const works = new Map();
const MOST_WORKS = 50;
const embedded = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");
const pieceOf = (work, name) => work.pieces[name] ?? embedded(`piece-${name}`);

function workOf(answer) {
  if (!works.has(answer.work)) {
    if (works.size >= MOST_WORKS) works.delete(works.keys().next().value);
    const loading = DATA.is_live
      ? request(`work/${answer.work}`).then((reply) => reply.json())
      : Promise.resolve(embedded(`work-${answer.work}`));
    loading.catch(() => works.delete(answer.work));
    works.set(answer.work, loading);
  }
  return works.get(answer.work);
}

async function attachedFile(answer, number) {
  if (DATA.is_live) return (await request(`file/${answer.work}/${number}`)).blob();
  const content = embedded(`file-${answer.work}-${number}`);
  if (content === null) throw new Error("That file is too large to share. Ask the instructor for it.");
  return new Blob([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))]);
}
