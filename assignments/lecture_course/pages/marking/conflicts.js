// The marks of markers who disagree about an answer. Taking one of them, or giving any other score, settles it.

const SIDE_KEYS = ["j", "k", "l"];

// A side's mark. If one of its items has left the rubric, the score that it made stands in their place.
function markOfSide(question, { given, score }) {
  const isWhole = given.items.every((id) => question.rubric.some((item) => item.id === id));
  return { items: isWhole ? given.items : [], score: isWhole ? given.score : score, comment: given.comment };
}

// What has been written on this answer, apart from the sides' own comments, which each come and go with their side.
function ownComment({ given, sides }) {
  const asParagraphs = (text) => `\n\n${text}\n\n`;
  let own = asParagraphs(given.comment);
  for (const side of sides) if (side.given.comment) own = own.replace(asParagraphs(side.given.comment), "\n\n");
  return own.trim();
}

function takeSide(at) {
  const side = place.answer.sides[at];
  if (!side) return;
  const mark = markOfSide(place.question, side);
  mark.comment = [mark.comment, ownComment(place.answer)].filter(Boolean).join("\n\n");
  if (isMarked(mark)) return markAndMoveOn(mark);
  giveMark(place.question, place.group, mark); // a comment alone still needs a score
  return goTo(place.answer, place.question);
}

function sideElement(side, at) {
  const { question } = place;
  const mark = markOfSide(question, side);
  const score = scoreOf(question, mark);
  const gave = score === null ? "no score" : `${number(score)} of ${number(question.points)}`;
  const label = `Take ${gave}, from ${side.marker || "the formgrader"}`;
  const take = button(() => inTurn(() => takeSide(at)), ...(SIDE_KEYS[at] ? [key(SIDE_KEYS[at]), " "] : []), label);
  const ticked = question.rubric.flatMap((item, row) => (mark.items.includes(item.id) ? [row + 1] : []));
  const details = [
    ticked.length && `Rubric ${ticked.length > 1 ? "items" : "item"} ${ticked.join(", ")}`,
    side.reason && `Regraded: ${side.reason}`,
    mark.comment && `“${mark.comment}”`,
  ];
  return element("li", {}, take, ...details.filter(Boolean).map((text) => element("p", {}, text)));
}

function showConflict() {
  const { sides, given } = place.answer;
  const heading = isMarked(given) ? "These marks conflicted. That is settled." : "These marks conflict. Take one, or give your own.";
  $("conflict")?.remove();
  if (!sides.length) return;
  $("verdict").after(element("div", { id: "conflict" }, element("b", {}, heading), element("ul", {}, ...sides.map(sideElement))));
}
