// The open document: highlighting, the keyboard and the slider. Python has drawn it already.
"use strict";

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const main = $("main");
const slider = $("#slider");
const step = () => Math.round(slider.value / slider.step);

// What the keyboard can reach in each pane.
const STOPS = { text: "mark.start:not([data-off])", graph: ".ag-node:not([data-off])" };
const stops = (pane, node) => $$(STOPS[pane] + (node ? `[data-node="${node}"]` : ""));
const paneOf = (element) => element.closest("section").id;
const itemOf = (element) => element?.closest("[data-node]:not([data-off])");
const twinOf = (item) => stops(paneOf(item) === "text" ? "graph" : "text", item.dataset.node)[0];

/** Make one of the items their single stop for the Tab key. */
function setTabStop(items, chosen = items[0]) {
  for (const item of items) item.tabIndex = item === chosen ? 0 : -1;
}

/** Let the arrow keys, Home and End move the focus among the items. */
function moveFocus(event, items) {
  const at = items.indexOf(event.target);
  const to = {
    ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1,
    Home: 0, End: items.length - 1,
  }[event.key];
  if (at < 0 || to === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  items[to]?.focus();
}

/** Light up an item in both panes, with its relations. */
function light(item) {
  for (const element of $$(".lit")) element.classList.remove("lit");
  if (!item) return;
  const names = ["node", "source", "target"].map((name) => `[data-${name}="${item.dataset.node}"]`);
  for (const element of $$(names.join())) element.classList.add("lit");
}

/** Show what Python marked as belonging to the slider's step. */
function applySlider() {
  const now = step();
  for (const element of $$("[data-steps]")) {
    element.toggleAttribute("data-off", !((element.dataset.steps >> now) & 1));
  }
  for (const item of $$("[data-node]")) {
    item.removeAttribute("tabindex");
    item.removeAttribute("role");
  }
  for (const pane in STOPS) {
    setTabStop(stops(pane));
    for (const item of stops(pane)) item.setAttribute("role", "link");
  }
  slider.disabled = !$("[data-scored], nav");
  $("#level").value = slider.disabled ? "no scores" : slider.valueAsNumber.toFixed(2);
}

main.addEventListener("pointerover", (event) => {
  const item = itemOf(event.target);
  light(item ?? itemOf(document.activeElement));
  const twin = item && event.pointerType === "mouse" && twinOf(item);
  const pane = twin && twin.closest("section");
  // Scroll a pane but never the page, which would move the item from under the pointer.
  if (pane && pane.scrollHeight > pane.clientHeight) twin.scrollIntoView({ block: "nearest" });
});
main.addEventListener("pointerleave", () => light(itemOf(document.activeElement)));
main.addEventListener("focusout", () => light(null));
main.addEventListener("focusin", (event) => {
  const item = itemOf(event.target);
  if (!item) return;
  setTabStop(stops(paneOf(item)), item);
  light(item);
  twinOf(item).scrollIntoView({ block: "nearest" });
});
main.addEventListener("keydown", (event) => {
  const item = itemOf(event.target);
  if (item && event.key === "Enter") twinOf(item).focus();
  else if (item) moveFocus(event, stops(paneOf(item)));
});
slider.addEventListener("input", applySlider);
applySlider();
