// What the reader has chosen, how the page follows it, and how the address keeps it.

const state = {
  query: "",
  column: themeColumn, // the one that colours the dots
  filters: new Map(), // from a column to the one shade of it that is singled out
  theme: null, // the open theme, whose card lies under that of the open song
  song: null,
  view: wholeMap(),
};
const shown = {}; // the lists of songs that follow from the query and the filters

// ---- From the state to the page ----

function filtered(list, exceptColumn) {
  for (const [column, shade] of state.filters) {
    if (column !== exceptColumn) list = list.filter((song) => column.shades[song] === shade);
  }
  return list;
}

// Parts of words are listed last, and marked on the map only when no song has the whole words.
function choose() {
  const found = state.query.trim() ? search(state.query) : { whole: inFileOrder, partial: [] };
  const [whole, partial] = [filtered(found.whole), filtered(found.partial)];
  const matched = whole.length || !partial.length ? found.whole : found.partial;
  const isChosen = new Uint8Array(everySong.length);
  for (const song of whole.length ? whole : partial) isChosen[song] = 1;
  const [others, chosen] = [0, 1].map((flag) => everySong.filter((song) => isChosen[song] === flag));
  Object.assign(shown, { whole, partial, matched, chosen, others });
}

// A panel is filled again only when its inputs change, so it keeps its scroll and focus otherwise.
const lastInputs = {};

function changed(name, ...inputs) {
  const before = lastInputs[name];
  return (lastInputs[name] = JSON.stringify(inputs)) !== before;
}

function fill(id, inputs, children) {
  if (!changed(id, inputs)) return;
  byId(id).replaceChildren(...children());
  byId(id).scrollTop = 0;
}

function render() {
  const { query, column, filters, theme, song } = state;
  const choice = [query, [...filters].map(([{ name }, shade]) => [name, shade])];
  if (changed("choice", choice)) choose();
  const listed = query.trim() !== "" || filters.size > (theme === null ? 0 : 1); // a theme lists its own
  byId("search").value = query;
  byId("colour").selectedIndex = songs.columns.indexOf(column);
  byId("count").textContent = shown.others.length ? `${number(shown.chosen.length)} of ${counted(everySong.length)}` : "";
  byId("card").hidden = song === null && theme === null;
  byId("labels").classList.toggle("faint", shown.others.length > 0);
  fill("results", [choice, listed, column.name], () => (listed ? resultLists() : []));
  fill("filters", choice, filterPills);
  fill("legend", column.name, legend);
  fill("details", [song, theme, column.name], () => (song !== null ? songCard(song) : theme !== null ? themeCard(theme) : []));
  countLegend();
  draw();
}

// ---- The address ----

// Songs go by their row and the rest by name. The zoom is relative, so a view suits any screen.
function writeAddress(method = "replaceState") {
  const { query, column, filters, theme, song, view } = state;
  const whole = wholeMap();
  const place = ({ target, zoom }) => [target[0], target[1], zoom - whole.zoom].map((n) => +n.toFixed(2)).join("_");
  const fields = [
    ["search", query || null],
    ["colour", column === themeColumn ? null : column.name],
    ...[...filters].map(([filter, shade]) => [`only.${filter.name}`, entryName(filter, shade)]),
    ["theme", songs.themes[theme]?.name],
    ["song", songs.row[song]],
    ["view", place(view) === place(whole) ? null : place(view)],
  ];
  const address = new URL(location);
  address.hash = new URLSearchParams(fields.filter(([, value]) => value != null));
  if (address.href !== location.href) history[method](null, "", address);
}

// Whatever this map does not have is ignored, since the address may come from an earlier one.
function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const found = (position) => (position < 0 ? null : position);
  state.query = fields.get("search") ?? "";
  state.column = songs.columns.find(({ name }) => name === fields.get("colour")) ?? themeColumn;
  state.theme = found(songs.themes.findIndex(({ name }) => name === fields.get("theme")));
  state.song = found(songs.row.indexOf(parseInt(fields.get("song"))));
  state.filters.clear();
  for (const column of songs.columns) {
    const entry = column.legend.find(({ name }) => name === fields.get(`only.${column.name}`));
    if (entry) state.filters.set(column, entry.shade);
  }
  const [x, y, zoom] = (fields.get("view") ?? "").split("_").map(Number);
  const whole = wholeMap();
  moveTo([x, y, zoom].every(Number.isFinite) ? { target: [x, y], zoom: whole.zoom + zoom } : whole);
  render();
  if (state.song !== null && !fields.has("view")) reveal([state.song]);
}

// ---- What the reader can do. Each step is one that Back undoes. ----

function step(changes, toReveal = () => [], method = "pushState") {
  Object.assign(state, changes);
  render();
  reveal(toReveal());
  writeAddress(method);
}

const theChosen = () => (shown.others.length ? shown.chosen : []);

function openSong(song, alsoToReveal = []) {
  step({ song }, () => (song === null ? [] : [song, ...alsoToReveal]));
  if (document.activeElement === document.body) byId("card").focus(); // its row is gone
}

function openTheme(theme) {
  state.filters.set(themeColumn, theme);
  step({ theme, song: null }, theChosen);
}

function toggleFilter(column, shade) {
  if (state.filters.get(column) === shade) state.filters.delete(column);
  else if (column === themeColumn) return openTheme(shade);
  else state.filters.set(column, shade);
  step(column === themeColumn ? { theme: null } : {}, theChosen);
}

function closeCard() {
  step(state.song !== null ? { song: null } : { theme: null });
}

function showAll() {
  state.filters.clear();
  moveTo(wholeMap());
  step({ query: "", theme: null, song: null });
}

const MOVES = { // pixels to the right, pixels down, and steps of zoom
  ArrowLeft: [-80, 0, 0],
  ArrowRight: [80, 0, 0],
  ArrowUp: [0, -80, 0],
  ArrowDown: [0, 80, 0],
  "+": [0, 0, 0.5],
  "=": [0, 0, 0.5],
  "-": [0, 0, -0.5],
};

// Up and down walk a list while the focus is in one, and otherwise move the map.
function onKey(event) {
  const { key, target } = event;
  const panel = target.closest("#search, #results, #legend, #card");
  if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  if (key === "Escape" && !byId("card").hidden) {
    closeCard();
  } else if (key === "Enter" && target === byId("search")) {
    byId("results").querySelector(".row")?.click();
  } else if (panel && (key === "ArrowDown" || key === "ArrowUp")) {
    const isSearch = panel.matches("#search, #results");
    const rows = [...(isSearch ? document.querySelectorAll("#search, #results .row") : panel.querySelectorAll(".row"))];
    rows[rows.indexOf(target) + (key === "ArrowDown" ? 1 : -1)]?.focus();
  } else if (key in MOVES && !target.matches("input, select")) {
    const [right, down, closer] = MOVES[key];
    moveTo({ target: onMap(size.width / 2 + right, size.height / 2 + down), zoom: state.view.zoom + closer });
  } else {
    return;
  }
  event.preventDefault();
}

// ---- Start ----

const camera = new deck.Deck({
  canvas: byId("canvas"),
  views: new deck.OrthographicView({ flipY: false }),
  viewState: state.view,
  controller: { keyboard: false },
  deviceProps: { webgl: { antialias: false } },
  _pickable: false, // songAt is quicker than a second pass on the graphics card
  onViewStateChange: ({ viewState }) => moveTo(viewState),
  onResize: (resized) => {
    const before = wholeMap().zoom;
    Object.assign(size, resized);
    measureLabels();
    moveTo({ target: state.view.target, zoom: state.view.zoom + wholeMap().zoom - before });
  },
  onClick: ({ x, y }) => {
    const { song, theme } = targetAt(x, y);
    if (theme === undefined) openSong(song);
    else openTheme(theme);
  },
  onLoad: () => (document.body.dataset.ready = true),
  onError: (error) => {
    byId("failure").hidden = false;
    console.error(error);
  },
  getCursor: ({ isDragging }) => (isDragging ? "grabbing" : "pointer"),
});

byId("canvas").onpointermove = ({ offsetX, offsetY, buttons }) => {
  if (!buttons) pointAt(targetAt(offsetX, offsetY).song);
};
byId("canvas").onpointerleave = () => pointAt(null);
byId("search").oninput = ({ target }) => // a whole search is one step, however many letters it has
  step({ query: target.value, song: null }, theChosen, state.query && state.song === null ? "replaceState" : "pushState");
byId("colour").append(...songs.columns.map(({ name }) => element("option", "", name)));
byId("colour").onchange = ({ target }) => step({ column: songs.columns[target.selectedIndex] });
byId("close").onclick = closeCard;
byId("reset").onclick = showAll;
document.onkeydown = onKey;
window.onpopstate = readAddress;
measureLabels();
readAddress();
