// The list of documents: searching it, and unpacking the one that the address names.
const ROWS = 100; // added at a time, as the list is scrolled
const list = $("#list");
const packs = $$(".pack").map((script) => JSON.parse(script.textContent));
const entries = packs
  .flatMap((pack) => pack.entries.map(([name, preview, isClaim, unsupported], place) => (
    { name, preview, isClaim, unsupported, pack, place }
  )))
  .map((entry, index) => ({ ...entry, index }));
let matches = entries;
let current = entries[0];
let texts; // a promise of each document's searchable text, made at the first search

function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/** Text as a search compares it: without case, accents, curly quotes or line breaks. */
const fold = (text) => text.normalize("NFKD").toLowerCase()
  .replace(/[\u0300-\u036f]/g, "").replace(/[\u2018\u2019]/g, "'")
  .replace(/[\u201c\u201d]/g, '"').replace(/\s{2,}|[^\S ]/g, " ");

function markCurrent() {
  const links = $$("#list a");
  const chosen = links[matches.indexOf(current)];
  for (const link of links) link.ariaCurrent = link === chosen ? "page" : null;
  setTabStop(links, chosen);
}

function addRows() {
  for (const entry of matches.slice(list.children.length, list.children.length + ROWS)) {
    const row = $("#entry").content.cloneNode(true);
    const [name, flag, preview] = row.querySelectorAll("span");
    const unsupported = entry.unsupported[step()];
    row.querySelector("a").href = `#${entry.index + 1}`;
    name.textContent = entry.name;
    flag.textContent = unsupported ? `${unsupported} unsupported` : "";
    preview.textContent = entry.preview || "No text";
    preview.classList.toggle("no-claim", !entry.isClaim);
    list.append(row);
  }
  markCurrent();
}

/** List the documents that hold every word, and every "quoted phrase", of the search. */
async function search() {
  const query = $("#search").value;
  const terms = (fold(query).match(/"[^"]+"|[^\s"]+/g) ?? []).map((t) => t.replaceAll('"', ""));
  if (terms.length) {
    texts ??= Promise.all(packs.map(async (pack) => (await unpack(pack.texts)).map(fold)));
  }
  const folded = terms.length ? (await texts).flat() : [];
  if (query !== $("#search").value) return; // overtaken by a later search
  const weakOnly = $("#weak").checked;
  const now = step();
  matches = entries.filter((entry) => (
    (!weakOnly || entry.unsupported[now]) && terms.every((t) => folded[entry.index].includes(t))
  ));
  const some = matches.length < entries.length ? `${matches.length.toLocaleString("en")} of ` : "";
  const untold = weakOnly && entries.filter((entry) => !entry.unsupported.length).length;
  const caveat = untold ? `; for ${untold.toLocaleString("en")} the labels cannot tell` : "";
  $("#found").textContent = `${some}${entries.length.toLocaleString("en")} documents${caveat}`;
  list.replaceChildren();
  $("#results").scrollTop = 0;
  addRows();
}

/** Open the document that the address names, as in #12. */
async function openDocument() {
  const named = entries[location.hash.slice(1) - 1];
  const entry = named ?? current;
  if (entry !== current || main.ariaBusy) {
    current = entry;
    main.ariaBusy = "true";
    const views = await unpack(entry.pack.views);
    if (entry !== current) return; // overtaken by a later click
    main.innerHTML = views[entry.place];
    main.ariaBusy = null;
    applySlider();
  }
  document.body.classList.toggle("opened", Boolean(location.hash));
  markCurrent();
  // Where the list and the document are two screens, the focus follows the change of screen.
  if (!list.offsetParent) {
    $("h1").focus();
    scrollTo(0, 0);
  } else if (!main.offsetParent) $("#list [aria-current]")?.focus();
}

$("#search").addEventListener("input", search);
$("#weak").addEventListener("input", search);
slider.addEventListener("input", search);
$("#search").addEventListener("keydown", (event) => {
  if (!["ArrowDown", "Enter"].includes(event.key) || event.isComposing) return;
  event.preventDefault();
  $("#list a")?.focus();
});
list.addEventListener("keydown", (event) => moveFocus(event, $$("#list a")));
list.addEventListener("focusin", (event) => setTabStop($$("#list a"), event.target));
new IntersectionObserver(([end]) => end.isIntersecting && addRows(), { scrollMargin: "400px" })
  .observe($("#more"));
addEventListener("hashchange", openDocument);
search();
if (location.hash) openDocument();
