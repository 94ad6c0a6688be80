// The marks on this page, and how they change. Nothing here touches the screen or the network.
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);
const QUESTIONS = DATA.questions;
const undoable = []; // for undo: each entry puts back what one action changed, or returns why it cannot
// Each answer's group as the page was written, before any marks or sheets divided it.
const ALIKE = new Map(QUESTIONS.flatMap(({ groups }) => groups.flatMap((group) => {
  const members = [...group];
  return members.map((answer) => [answer, members]);
})));

const keyOf = (question) => `${question.notebook}/${question.cell}`;
const isMarked = (given) => given.score !== null || given.items.length > 0;
const deducts = (item) => item.points < 0 || Boolean(item.is_waived);
const rounded = (value) => Number(value.toFixed(6));
const summary = (given) => JSON.stringify([[...given.items].sort(), given.score, given.comment]);

// The same rule as in store/gradebook/rubrics.py, which has the last word.
function scoreOf(question, given) {
  if (given.score !== null || !given.items.length) return given.score;
  return countOf(question, given).score;
}

// How the ticked items make the score. It is sent with each mark, so that a later change of rubric is noticed.
function countOf(question, given) {
  if (given.score !== null || !given.items.length) return null;
  const items = question.rubric.filter((item) => given.items.includes(item.id));
  const is_down = countsDown(items, question.rubric);
  const total = totalOf(items);
  const score = Math.min(Math.max(rounded((is_down ? question.points : 0) + total), 0), question.points);
  return { score, is_down, total };
}

function countsDown(ticked, rubric) {
  const masters = rubric.filter((item) => Number.isFinite(item.in_master));
  const deciding = masters.length ? masters : ticked;
  return deciding.some(deducts) && deciding.every((item) => item.points <= 0);
}

function totalOf(items) {
  return rounded(items.reduce((total, item) => total + item.points, 0));
}

// Full marks are the items that earn points, if those add up to it. Then they follow a change of points too.
function fullMarks(question) {
  const earning = question.rubric.filter((item) => item.points > 0);
  if (earning.length && totalOf(earning) === question.points) return { items: earning.map((item) => item.id), score: null };
  return { items: [], score: question.points };
}

const markKey = (answer) => summary(answer.given) + JSON.stringify(answer.sides);
const isAmong = (names, question, answer) => names.includes(`${keyOf(question)}/${answer.student}`);

// Alike answers stay together only while their marks are the same, and nobody has taken one out.
function splitGroups(question, takenOut) {
  question.groups = question.groups.flatMap((group) => {
    const parts = new Map();
    for (const answer of group) {
      const part = isAmong(takenOut, question, answer) ? answer.student : markKey(answer);
      if (!parts.has(part)) parts.set(part, []);
      parts.get(part).push(answer);
    }
    const [first, ...others] = parts.values();
    group.splice(0, Infinity, ...first); // it stays the same array, which the screen and undo refer to
    return [group, ...others];
  });
}

// Puts answers that another tab has changed back with the alike ones whose marks they now have. A mark given in this
// tab joins nothing, or the marker's next key would reach answers that they had finished with.
function joinGroups(question, changed, takenOut) {
  for (const answer of changed) {
    const [alike, mark] = [ALIKE.get(answer), markKey(answer)];
    const agrees = ([first]) => ALIKE.get(first) === alike && markKey(first) === mark && !isAmong(takenOut, question, first);
    const [group, ...others] = question.groups.filter(agrees);
    if (!others.length) continue;
    const members = new Set([group, ...others].flat());
    group.splice(0, Infinity, ...alike.filter((member) => members.has(member)));
    question.groups = question.groups.filter((other) => !others.includes(other));
  }
}

function putMarks(question, pairs) {
  for (const [answer, given] of pairs) Object.assign(answer, { given, marker: DATA.marker });
  noteMarks(question, pairs.map(([answer]) => answer));
}

// Returns a function that puts back the scores and comments which have changed from `before` to `after`.
// It leaves whatever another tab has changed since.
function reversal(question, before, after) {
  const scoreIn = (given) => summary({ ...given, comment: "" });
  return () => {
    let isOvertaken = false;
    const pairs = [...before].map(([answer, old]) => {
      const [left, given] = [after.get(answer), { ...answer.given }];
      if (scoreIn(old) !== scoreIn(left)) {
        const hasItems = old.items.every((id) => question.rubric.some((item) => item.id === id));
        if (hasItems && scoreIn(given) === scoreIn(left)) Object.assign(given, { items: old.items, score: old.score });
        else isOvertaken = true;
      }
      if (old.comment !== left.comment) {
        if (given.comment === left.comment) given.comment = old.comment;
        else isOvertaken = true;
      }
      return [answer, given];
    });
    putMarks(question, pairs.filter(([answer, given]) => summary(given) !== summary(answer.given)));
    return isOvertaken ? "Not undone: it has been changed since, in another tab." : "";
  };
}

const marksOf = (answers) => new Map(answers.map((answer) => [answer, answer.given]));

function giveMark(question, group, change, joinsLastUndo = false) {
  const before = joinsLastUndo ? undoable.pop().before : marksOf(group);
  putMarks(question, group.map((answer) => [answer, { ...answer.given, ...change }]));
  undoable.push({ question, answer: group[0], before, undo: reversal(question, before, marksOf(group)) });
}

function toggleItem(question, group, item) {
  const items = group[0].given.items;
  const others = items.filter((id) => id !== item.id);
  giveMark(question, group, { items: others.length < items.length ? others : [...items, item.id], score: null });
}

const worthOf = (item, points) => ({ points, is_waived: points === 0 && deducts(item) });

// How many marks would be counted in the other direction if the item had these points.
function marksTurnedBy(question, item, points) {
  const rubric = question.rubric.map((other) => (other === item ? { ...item, ...worthOf(item, points) } : other));
  const isTurned = ({ given }) => countOf(question, given)?.is_down !== countOf({ ...question, rubric }, given)?.is_down;
  return question.groups.flat().filter(isTurned).length;
}

const answersWith = (question, item) => question.groups.flat().filter(({ given }) => given.items.includes(item.id));

// Adds, changes or removes a rubric item on this page, and returns it.
function setItem(question, { id, text, points, is_waived, is_removed = false, found = null, place = question.rubric.length }) {
  const known = question.rubric.find((item) => item.id === id);
  const item = known ?? { id, found };
  if (item.text !== text) delete question.item_html[id];
  if (!known) question.rubric.splice(place, 0, item);
  if (is_removed) question.rubric.splice(question.rubric.indexOf(item), 1);
  return Object.assign(item, { text, points, is_waived, is_removed });
}

function putItem(question, wanted) {
  const known = question.rubric.findIndex((item) => item.id === wanted.id);
  const place = known >= 0 ? known : (wanted.place ?? question.rubric.length);
  noteItem(question, setItem(question, { ...wanted, place }), place);
}

function addItem(question, answer, text, points) {
  const id = [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(16)).join("");
  const item = { id, text, points, is_waived: false };
  putItem(question, item);
  const undo = () => {
    if (answersWith(question, item).length) return "Not undone: the item has been given since, in another tab.";
    putItem(question, { ...item, is_removed: true });
  };
  undoable.push({ question, answer, undo });
}

function changeItem(question, answer, item, text, points) {
  const before = { ...item };
  putItem(question, { ...item, text, ...worthOf(item, points) });
  const undo = () => {
    const current = question.rubric.find(({ id }) => id === item.id);
    if (current?.text !== text || current.points !== points) return "Not undone: the item has been changed since, in another tab.";
    putItem(question, before);
  };
  undoable.push({ question, answer, undo });
}

// It is unticked wherever it was given. An answer that had no other item is to be marked again.
function removeItem(question, answer, item) {
  const removed = { ...item, place: question.rubric.indexOf(item) };
  const holders = answersWith(question, item);
  const before = marksOf(holders);
  putItem(question, { ...item, is_removed: true });
  putMarks(question, holders.map((one) => [one, { ...one.given, items: one.given.items.filter((id) => id !== item.id) }]));
  const putBack = reversal(question, before, marksOf(holders));
  const undo = () => {
    putItem(question, removed);
    return putBack();
  };
  undoable.push({ question, answer, undo });
}

function takeOut(question, group, answer) {
  const alone = [answer];
  const place = group.indexOf(answer);
  group.splice(place, 1);
  question.groups.splice(question.groups.indexOf(group) + 1, 0, alone);
  noteTakenOut(question, answer, true);
  const undo = () => {
    noteTakenOut(question, answer, false);
    if (!question.groups.includes(alone) || !question.groups.includes(group)) return joinGroups(question, [answer], kept.takenOut);
    question.groups.splice(question.groups.indexOf(alone), 1);
    group.splice(place, 0, ...alone);
  };
  undoable.push({ question, answer, undo });
}

// This question's comments, the most used first.
function usedComments(question) {
  const counts = new Map();
  for (const [answer] of question.groups) {
    if (answer.given.comment) counts.set(answer.given.comment, (counts.get(answer.given.comment) ?? 0) + 1);
  }
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
}

// Every group, question by question.
function allPlaces() {
  return QUESTIONS.flatMap((question) => question.groups.map((group) => ({ question, group })));
}
