// One key gives the question's last part mark again. Alike answers come in a row, and often deserve the same.

// Note the mark of the answer that is being left. Full marks and none have keys of their own.
function rememberMark() {
  const { question, answer } = place;
  const score = answer && scoreOf(question, answer.given);
  if (score && score < question.points) question.lastMark = { items: answer.given.items, score: answer.given.score };
}

// That mark, unless the rubric has lost one of its items since.
function markToRepeat() {
  const { lastMark, rubric } = place.question;
  return lastMark?.items.every((id) => rubric.some((item) => item.id === id)) ? lastMark : null;
}

function showRepeat() {
  const { question } = place;
  const mark = markToRepeat();
  $("repeat")?.remove();
  if (!mark) return;
  const items = question.rubric.flatMap((item, at) => (mark.items.includes(item.id) ? [at + 1] : []));
  const what = mark.score === null ? `${items.length > 1 ? "items" : "item"} ${items.join(", ")}` : number(mark.score);
  $("accept").parentNode.append(Object.assign(button(() => act("d"), key("d"), ` Again: ${what}`), { id: "repeat" }));
}

ACTIONS.d = () => markToRepeat() && markAndMoveOn(markToRepeat());
