// A group's sheet: each of its distinct texts and plots, once. A key marks `place.group`, so that group is cut down to
// the answers that are wholly on the screen, and the rest of it follows as the next sheet.

const TILE_KINDS = ["source", "printed", "plot", "words"];
let aside = null; // the answers that are out of a group until its sheet is drawn: { group, rest, members }

const tilesKey = (answer) => answer.tiles.join();
const isOnSheet = (answer, tiles) => answer.tiles.every((name) => tiles.has(name));

// Keep these of the present group's answers in it, and make the rest a group of their own.
function keepOnly(isKept) {
  const { question, group } = place;
  const members = [...group];
  const rest = members.filter((answer) => !isKept(answer));
  group.splice(0, Infinity, ...members.filter(isKept));
  if (rest.length) question.groups.splice(question.groups.indexOf(group) + 1, 0, rest);
  return { group, rest, members };
}

// Put back the answers that were set aside, unless they have been marked apart meanwhile.
function rejoin() {
  const { question, group, answer } = place;
  const at = question.groups.indexOf(aside?.rest);
  const isAsBefore = (other) => summary(other.given) === summary(answer.given);
  if (aside?.group === group && at >= 0 && aside.rest.every(isAsBefore)) {
    question.groups.splice(at, 1);
    const both = new Set([...group, ...aside.rest]);
    group.splice(0, Infinity, ...aside.members.filter((member) => both.has(member)));
  }
  aside = null;
}

// Until a sheet is drawn, a key reaches only the answers that look the same as the one that is shown.
function setOthersAside() {
  rejoin();
  aside = keepOnly((other) => tilesKey(other) === tilesKey(place.answer));
  showGroup();
  return aside;
}

// Draw as many of the group's answers as fit, in place of the one answer that is on the screen.
// Returns false if the marker has gone elsewhere meanwhile.
async function showSheet(mine) {
  const { question, answer } = place;
  if (!mine.rest.length) return true;
  const alone = [...$("answer").children];
  const tiles = new Map();
  const order = new Map([...new Set(mine.members.flatMap((member) => member.tiles))].map((name, at) => [name, at]));
  for (const other of [answer, ...mine.rest]) {
    if (isOnSheet(other, tiles)) continue;
    const fresh = await newTiles(question, other, tiles, mine.members).catch(() => null);
    if (aside !== mine) return false;
    if (!fresh) break; // it says why when its own turn comes
    drawTiles([...tiles.values(), ...fresh], order);
    showGroupHeading(mine.members); // it takes room too
    if (!sheetFits()) break;
    for (const tile of fresh) tiles.set(tile.name, tile);
  }
  rejoin();
  keepOnly((other) => tilesKey(other) === tilesKey(answer) || isOnSheet(other, tiles));
  if (place.group.some((other) => tilesKey(other) !== tilesKey(answer))) {
    for (const tile of tiles.values()) labelTile(tile, place.group);
    drawTiles([...tiles.values()], order);
  } else {
    $("answer").className = "";
    $("answer").replaceChildren(...alone);
  }
  showGroup();
  return true;
}

async function newTiles(question, answer, tiles, members) {
  const work = await workOf(answer);
  const names = [...new Set(answer.tiles)].filter((name) => !tiles.has(name));
  const made = names.map((name) => {
    const { kind, pieces } = work.tiles[name];
    const content = element("div", { innerHTML: pieces.map((piece) => pieceOf(work, piece)).join("") });
    for (const link of content.querySelectorAll("a")) link.target = "_blank";
    for (const picture of content.querySelectorAll("img:not([alt])")) picture.alt = "The student's picture";
    content.onclick = () => inTurn(() => holdersOf(name).length && goTo(holdersOf(name)[0], question));
    const out = button(() => inTurn(() => takeTileOut(name)));
    const tile = { name, kind, out, box: element("div", { className: "tile" }, content, out) };
    tile.box.dataset.name = name;
    labelTile(tile, members); // so that it is measured with the longest label that it can get
    return tile;
  });
  await Promise.all(made.flatMap(({ box }) => [...box.querySelectorAll("img")].map((picture) => picture.decode())));
  return made;
}

const holdersOf = (name, group = place.group) => group.filter((answer) => answer.tiles.includes(name));

function labelTile({ name, out, box }, group) {
  const count = holdersOf(name, group).length;
  out.textContent = count === group.length ? "all" : `${count > 1 ? `${count} ` : ""}✕`;
  out.title = out.ariaLabel = `Take out the ${count > 1 ? `${count} answers` : "answer"} with this`;
  out.disabled = count === group.length;
  box.classList.toggle("current", place.answer.tiles.includes(name));
}

function drawTiles(tiles, order) {
  const sorted = tiles.sort((first, second) => order.get(first.name) - order.get(second.name));
  const rows = TILE_KINDS.map((kind) =>
    element("div", { className: kind }, ...sorted.filter((tile) => tile.kind === kind).map((tile) => tile.box)),
  );
  $("answer").className = "sheet";
  $("answer").replaceChildren(...rows.filter((row) => row.children.length));
}

function sheetFits() {
  const left = $("left");
  const bottom = Math.min(left.getBoundingClientRect().bottom, innerHeight);
  const isTooWide = [...$("answer").querySelectorAll(".tile > div")].some((part) => part.scrollWidth > part.clientWidth + 1);
  return !isTooWide && $("answer").getBoundingClientRect().bottom + left.scrollTop <= bottom;
}

// The answers with this tile leave the sheet together, and come next. The marker stays with the others.
function takeTileOut(name) {
  const { question, group } = place;
  if ([0, group.length].includes(holdersOf(name).length)) return;
  const parted = keepOnly((answer) => !answer.tiles.includes(name));
  for (const answer of parted.rest) noteTakenOut(question, answer, true);
  const undo = () => {
    for (const answer of parted.rest) noteTakenOut(question, answer, false);
    if (!question.groups.includes(parted.rest) || !question.groups.includes(group)) return;
    question.groups.splice(question.groups.indexOf(parted.rest), 1);
    group.push(...parted.rest);
  };
  undoable.push({ question, answer: group[0], undo });
  return goTo(group[0], question);
}

// A question's groups as the marker counts them. Answers that wait for their sheet to be drawn are still in its group.
const countedGroups = (question) => question.groups.filter((group) => shown.whole || group !== aside?.rest);

function showGroup() {
  showGroupHeading(place.group);
  showProgress();
}

function showGroupHeading(group) {
  const { question, answer } = place;
  const others = group.length > 1 ? ` and ${group.length - 1} more` : "";
  const groups = countedGroups(question);
  const which = `Answer ${groups.indexOf(place.group) + 1} of ${groups.length}`;
  $("which").textContent = which + (shown.names ? `: ${answer.name}${others}` : "");
  const controls = [
    element("b", {}, `One key marks ${group.length} submissions. `),
    button(() => act("g"), key("g"), ` Next of them (${group.indexOf(answer) + 1} of ${group.length})`),
    " ",
    button(() => act("x"), key("x"), " Take this one out"),
  ];
  $("group").replaceChildren(...(group.length > 1 ? controls : []));
}

// A smaller window, or a banner above the sheet, leaves room for fewer answers.
new ResizeObserver(() => {
  if ($("answer")?.className === "sheet" && shown.answer && !sheetFits()) inTurn(showAnswer);
}).observe(document.getElementById("left"));
