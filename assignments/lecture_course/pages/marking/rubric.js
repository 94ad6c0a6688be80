// The rubric's rows, and the form that adds, changes or removes an item.

let editedId = null; // of the item in the form, or null for a new one

const editedItem = () => place.question.rubric.find((item) => item.id === editedId);
const submissions = (count) => `${count} submission${count === 1 ? "" : "s"}`;

function rubricRow(item, at, html) {
  const text = element("span", html ? { innerHTML: html } : { textContent: item.text });
  const points = element("b", {}, `${item.points > 0 ? "+" : ""}${number(item.points)}`);
  const toggle = button(() => act(String(at + 1), item), ...(at < MOST_KEYS ? [key(at + 1), " "] : []), points, " ", text);
  toggle.ariaPressed = place.answer.given.items.includes(item.id);
  const edit = Object.assign(button(() => openItemForm(item), "Edit"), { className: "edit", ariaLabel: `Edit item ${at + 1}` });
  return element("li", {}, toggle, edit);
}

function openItemForm(item) {
  const isMasters = Number.isFinite(item?.in_master);
  if (item || editedId) $("adding").reset(); // a new item's draft is kept
  editedId = item?.id ?? null;
  if (item) {
    $("new-text").value = item.text;
    $("new-points").value = item.points;
  }
  $("new-text").readOnly = isMasters;
  $("remove-item").hidden = !item || isMasters;
  showReach();
  $("adding").hidden = false;
  $(isMasters ? "new-points" : "new-text").select();
  $(isMasters ? "new-points" : "new-text").focus();
}

// Says whom a change would reach, before it is made. A shared page knows only its own answers.
function showReach() {
  const item = editedItem();
  $("put-item").textContent = item ? "Change for everybody" : "Add";
  $("reach").hidden = !item;
  if (!item) return;
  const count = submissions(answersWith(place.question, item).length);
  const whom = DATA.is_live ? count : `${count} on this page, and any that other markers give it to`;
  const rest = Number.isFinite(item.in_master)
    ? "Its wording comes from the master."
    : "Removing it unticks it, and an answer with no other item is to be marked again.";
  $("reach").textContent = `This item is the whole class's. A change reaches ${whom}. ${rest}`;
}

function closeItemForm() {
  document.activeElement.blur();
  $("adding").reset();
  $("adding").hidden = true;
  showMark();
}

function submitItem(event) {
  event.preventDefault();
  const { question, answer } = place;
  const [item, text] = [editedItem(), $("new-text").value.trim()];
  const points = readNumber($("new-points"), -question.points, question.points);
  if (points === null || !text) return;
  const turned = item ? marksTurnedBy(question, item, points) : 0;
  if (turned) {
    $("problem").textContent =
      `Not changed: ${turned} of the marks given would switch between counting down from full marks and counting up from 0.` +
      " Add a new item instead, or untick those marks first.";
    return;
  }
  if (!item) addItem(question, answer, text, points);
  else if (text !== item.text || points !== item.points) changeItem(question, answer, item, text, points);
  closeItemForm();
}

function listenToItemForm() {
  $("adding").onsubmit = submitItem;
  $("remove-item").onclick = () => {
    if (editedItem()) removeItem(place.question, place.answer, editedItem());
    closeItemForm();
  };
}
