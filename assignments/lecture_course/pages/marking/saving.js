// Every change is first kept in the browser, as a record with a key of its own. So a reload loses nothing, and tabs
// read each other's work and never write over it. A served page then sends each change to the gradebook. A shared page
// keeps all of them for the file that "Save marks" writes.

const RETRY_MS = 2000;
const KEEP_SENT_MS = 3_600_000; // long enough for every open tab to read what another has sent
const TABLES = ["marks", "items", "takenOut", "files"];
const records = Object.fromEntries(TABLES.map((table) => [table, new Map()])); // the latest of each name
const kept = { takenOut: [], place: null, latest: "" };
const trouble = { storage: "", sending: "", refusals: [] };
let isSending = false;

const nameOf = (mark) => `${keyOf(mark)}/${mark.student}`;
const nameOfItem = (edit) => `${keyOf(edit)}/${edit.id}`;
const isUnsent = (record) => !record.sent;
const unsentIn = (table) => [...records[table].values()].filter(isUnsent);
const unsent = () => unsentIn("marks").length + unsentIn("items").length;
const isUnexported = () => [...unsentIn("marks"), ...unsentIn("items")].some(({ at }) => at > (records.files.get("last")?.at ?? ""));

function withStorage(use) {
  try {
    return use();
  } catch {
    trouble.storage = "This browser cannot keep your work between reloads.";
  }
}

function store(table, name, record) {
  records[table].set(name, record);
  withStorage(() => localStorage.setItem(`${DATA.storage}/${table}/${name}`, JSON.stringify([table, name, record])));
}

// Takes in the records that this tab has not seen, and returns them.
function readNews() {
  const news = [];
  const isOurs = (key) => key.startsWith(`${DATA.storage}/`);
  for (const key of withStorage(() => Object.keys(localStorage).filter(isOurs)) ?? []) {
    const [table, name, record] = JSON.parse(localStorage.getItem(key)) ?? [];
    if (!record) continue;
    if (record.at > kept.latest) kept.latest = record.at;
    if (record.sent < Date.now() - KEEP_SENT_MS) localStorage.removeItem(key);
    if (record.sent < performance.timeOrigin) continue; // the page was written from the gradebook after that
    const known = records[table].get(name);
    if (known && (known.at > record.at || (known.at === record.at && (known.sent || !record.sent)))) continue;
    records[table].set(name, record);
    news.push(record);
  }
  return news;
}

// Brings the rubrics, marks and groups up to date with these records.
function apply(news) {
  const isNew = new Set(news);
  kept.takenOut = [...records.takenOut].filter(([, { is_out }]) => is_out).map(([name]) => name);
  const newlyOut = kept.takenOut.filter((name) => isNew.has(records.takenOut.get(name)));
  for (const question of QUESTIONS) {
    for (const edit of [...records.items.values()].sort((a, b) => a.place - b.place)) {
      if (isNew.has(edit) && keyOf(edit) === keyOf(question)) applyEdit(question, edit);
    }
    const changed = [];
    for (const answer of question.groups.flat()) {
      const change = records.marks.get(`${keyOf(question)}/${answer.student}`);
      if (!isNew.has(change) || change.answer !== answer.answer) continue;
      const given = change.is_refused ? change.before : change.given;
      if (summary(given) !== summary(answer.given)) changed.push(answer);
      answer.given = given;
      if (change.sent) answer.before = answer.given;
      if (!change.is_refused) answer.marker = DATA.marker;
    }
    splitGroups(question, newlyOut);
    joinGroups(question, changed, kept.takenOut);
  }
}

function applyEdit(question, edit) {
  const item = question.rubric.find((item) => item.id === edit.id);
  if (edit.is_refused || item?.at > edit.at) return;
  const changed = setItem(question, edit);
  if (edit.sent) changed.found = edit.is_removed ? null : { text: edit.text, points: edit.points };
}

// Earlier releases kept all of a marker's work under one key, and the page that is shared again has the same key.
function splitWholeRecord() {
  const whole = JSON.parse(localStorage.getItem(DATA.storage));
  for (const table of ["marks", "items"]) {
    for (const [name, record] of Object.entries(whole?.[table] ?? {})) store(table, name, record);
    records[table].clear();
  }
  if (!trouble.storage) localStorage.removeItem(DATA.storage);
}

function restore() {
  withStorage(splitWholeRecord);
  const placeKey = `${DATA.storage}:place`;
  kept.place = withStorage(() => JSON.parse(sessionStorage.getItem(placeKey) ?? localStorage.getItem(placeKey)));
  for (const question of QUESTIONS) {
    for (const item of question.rubric) item.found = { text: item.text, points: item.points };
    for (const answer of question.groups.flat()) answer.before = answer.given;
  }
  apply(readNews());
}

// Shows what other tabs have done.
function catchUp() {
  const news = readNews();
  if (news.length) showNews(news);
}

function showNews(news) {
  if (!place.answer) return apply(news);
  const looks = () => JSON.stringify([summary(place.answer.given), place.question.rubric.map(({ id, text, points }) => [id, text, points])]);
  const progress = () => String(allPlaces().map(({ group }) => isMarked(group[0].given)));
  const members = () => JSON.stringify(place.group.map(({ student }) => student));
  const [before, progressBefore, membersBefore, { comment }] = [looks(), progress(), members(), place.answer.given];
  apply(news);
  place.group = place.question.groups.find((group) => group.includes(place.answer));
  if (members() !== membersBefore) return goTo(place.answer, place.question);
  if (place.answer.given.comment !== comment) $("comment").value = place.answer.given.comment;
  // Buttons are replaced only when they must be, since a click on one that is replaced meanwhile is lost.
  if (looks() !== before) showMark();
  else if (progress() !== progressBefore) showGroup();
  showSaving();
}

// A tab comes back to its own place, and a new one opens where the marker last was.
function keep() {
  withStorage(() => {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(`${DATA.storage}:place`, JSON.stringify(kept.place));
  });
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
    const name = nameOf({ notebook, cell, student });
    const last = records.marks.get(name);
    // A change that is on its way may be in the gradebook by the time that this one is.
    const follows = DATA.is_live && last && isUnsent(last) ? [...(last.follows ?? []), last.at] : [];
    store("marks", name, { student, notebook, cell, answer, before, given, at, shown: countOf(question, given), follows });
  }
  send();
}

function noteItem(question, { id, text, points, is_waived, is_removed, found }, place) {
  const { notebook, cell } = question;
  const before = { before: found?.points ?? null, text_before: found?.text ?? null };
  const edit = { notebook, cell, id, text, points, is_waived, is_removed, ...before, place, at: now() };
  store("items", nameOfItem(edit), edit);
  send();
}

function noteTakenOut(question, answer, isOut) {
  const name = `${keyOf(question)}/${answer.student}`;
  kept.takenOut = kept.takenOut.filter((other) => other !== name);
  if (isOut) kept.takenOut.push(name);
  store("takenOut", name, { is_out: isOut, at: now() });
}

function changes() {
  const { format, assignment, marker } = DATA;
  const items = unsentIn("items").sort((a, b) => a.place - b.place);
  return { format, assignment, marker, marks: unsentIn("marks"), items: items.map(({ place, ...edit }) => edit) };
}

async function request(path, options) {
  const reply = await fetch(path + location.search, options);
  if (!reply.ok) throw new Error(await reply.text());
  return reply;
}

async function send() {
  if (!DATA.is_live || isSending || !(unsent() || trouble.sending)) return;
  isSending = true;
  try {
    await navigator.locks.request(DATA.storage, sendChanges); // tabs take turns, so that changes arrive in order
    trouble.sending = "";
  } catch (error) {
    trouble.sending = error instanceof TypeError ? "`lecture mark` does not answer." : error.message;
  }
  isSending = false;
  showSaving();
  if (!trouble.sending) send();
}

async function sendChanges() {
  catchUp();
  if (!unsent()) return; // another tab has sent it
  const sent = changes();
  const refusals = await (await request("save", { method: "POST", body: JSON.stringify(sent) })).json();
  catchUp();
  const news = [];
  for (const [table, naming] of [["marks", nameOf], ["items", nameOfItem]]) {
    const refused = new Set(refusals.filter((refusal) => refusal.is_mark === (table === "marks")).map(naming));
    for (const change of sent[table]) {
      const name = naming(change);
      const latest = records[table].get(name);
      if (latest.at !== change.at) continue; // it has been changed again meanwhile
      news.push({ ...latest, sent: Date.now(), is_refused: refused.has(name) });
      store(table, name, news.at(-1));
    }
  }
  trouble.refusals.push(...refusals.map(wordRefusal));
  showNews(news);
}

// The comment is quoted, since it is kept nowhere else.
function wordRefusal({ is_mark, cell, text, given }) {
  const comment = given?.comment ? ` Your comment was “${given.comment}”.` : "";
  return `${is_mark ? "A mark" : "A rubric item"} in ${cell} was not saved: ${text}.${comment}`;
}

function listenToOtherTabs() {
  let soon;
  addEventListener("storage", () => {
    clearTimeout(soon);
    soon = setTimeout(catchUp); // once for all the marks of a group
  });
  for (const event of ["focus", "pageshow"]) addEventListener(event, catchUp);
  setInterval(send, RETRY_MS); // what could not be sent, or was left by a tab that has closed
}

function download(name, blob) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function saveFile() {
  catchUp();
  download(`${DATA.assignment}-${DATA.marker}.json`, new Blob([JSON.stringify(changes())], { type: "application/json" }));
  store("files", "last", { at: now() });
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
