// The marks on this page, and how they change. Nothing here touches the screen or the network.
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);
const QUESTIONS = DATA.questions;
const undoable = []; // for undo: each entry puts back what one action changed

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

// Alike answers stay together only while their marks are the same, and nobody has taken one out.
function splitGroups(question, takenOut) {
  question.groups = question.groups.flatMap((group) => {
    const parts = new Map();
    for (const answer of group) {
      const part = takenOut.includes(`${keyOf(question)}/${answer.student}`) ? answer.student : summary(answer.given);
      if (!parts.has(part)) parts.set(part, []);
      parts.get(part).push(answer);
    }
    return [...parts.values()];
  });
}

function giveMark(question, group, change, joinsLastUndo = false) {
  const before = group.map((answer) => [answer, answer.given]);
  const put = (pairs) => {
    for (const [answer, given] of pairs) {
      answer.given = given;
      answer.marker = DATA.marker;
    }
    noteMarks(question, pairs.map(([answer]) => answer));
  };
  if (!joinsLastUndo) undoable.push({ question, answer: group[0], undo: () => put(before) });
  put(group.map((answer) => [answer, { ...answer.given, ...change }]));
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

function setPoints(question, group, item, points) {
  const before = { points: item.points, is_waived: item.is_waived };
  const put = (worth) => {
    Object.assign(item, worth);
    noteItem(question, item);
  };
  undoable.push({ question, answer: group[0], undo: () => put(before) });
  put(worthOf(item, points));
}

function addItem(question, text, points) {
  const id = [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(16)).join("");
  const item = { id, text, points, is_waived: false, before: null };
  question.rubric.push(item);
  noteItem(question, item);
}

function takeOut(question, group, answer) {
  const alone = [answer];
  const place = group.indexOf(answer);
  group.splice(place, 1);
  question.groups.splice(question.groups.indexOf(group) + 1, 0, alone);
  noteTakenOut(question, answer, true);
  const undo = () => {
    question.groups.splice(question.groups.indexOf(alone), 1);
    group.splice(place, 0, answer);
    noteTakenOut(question, answer, false);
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
