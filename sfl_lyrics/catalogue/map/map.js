// The map's behaviour. deck.gl gives the camera, the gestures and WebGL; map_page.py gives the data.
// Users' text reaches the page through textContent alone, so it is never read as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const songs = JSON.parse(byId("songs").textContent);
const total = songs.x.length;
const everySong = Array.from({ length: total }, (_, song) => song);
const [archetypes] = songs.columns;
const DOT = Math.min(9, Math.max(2.4, 330 / Math.sqrt(total))); // pixels across, at zoom 0
const FAINT = [222, 225, 230];

const state = {
  view: null,
  column: songs.columns[songs.first],
  category: null, // the entry of the legend that is singled out
  chosen: everySong, // the songs that match the search and the category
  others: [],
  pinned: null,
};

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text, dir: "auto" });
}

// ---- Drawing ----

// One GL point a song. ScatterplotLayer's instanced squares are far slower without a graphics card.
class DotLayer extends deck.Layer {
  static layerName = "DotLayer";

  initializeState() {
    const attributes = this.getAttributeManager();
    attributes.add({
      dot: { size: 3, accessor: "getDot" },
      tint: { size: 4, type: "unorm8", accessor: "getTint" },
    });
    const shaders = this.getShaders({
      modules: [deck.project32],
      vs: `#version 300 es
        in vec3 dot; in vec4 tint; out vec4 colour; out float size;
        void main() {
          gl_Position = project_position_to_clipspace(vec3(dot.xy, 0.), vec3(0.), vec3(0.));
          size = dot.z * project.devicePixelRatio;
          gl_PointSize = size + 1.;
          colour = tint;
        }`,
      fs: `#version 300 es
        precision highp float; in vec4 colour; in float size; out vec4 pixel;
        void main() {
          float inside = size / 2. + .5 - length(gl_PointCoord - .5) * (size + 1.);
          pixel = vec4(colour.rgb, colour.a * clamp(inside, 0., 1.));
        }`,
    });
    this.state.model = new luma.Model(this.context.device, {
      ...shaders,
      topology: "point-list",
      bufferLayout: attributes.getBufferLayouts(),
      isInstanced: false,
    });
  }

  draw() {
    this.state.model.setVertexCount(this.props.data.length);
    this.state.model.draw(this.context.renderPass);
  }
}

const size = { width: 0, height: 0 };

function onScreen(x, y) {
  const { target, zoom } = state.view;
  return [size.width / 2 + (x - target[0]) * 2 ** zoom, size.height / 2 - (y - target[1]) * 2 ** zoom];
}

function inView(list) {
  const { target: [x, y], zoom } = state.view;
  const across = (size.width / 2 + 10) / 2 ** zoom;
  const up = (size.height / 2 + 10) / 2 ** zoom;
  return list.filter((song) => Math.abs(songs.x[song] - x) < across && Math.abs(songs.y[song] - y) < up);
}

// The songs come shuffled, so the first `limit` of them are a fair sample.
function dots(id, list, limit, diameter, colourOf) {
  const visible = inView(list);
  const length = Math.min(visible.length, Math.round(limit));
  const grown = diameter * Math.min(1.5, (visible.length / length) ** 0.25);
  const dot = new Float32Array(3 * length);
  const tint = new Uint8Array(4 * length).fill(205);
  for (let i = 0; i < length; i++) {
    const song = visible[i];
    dot[3 * i] = songs.x[song];
    dot[3 * i + 1] = songs.y[song];
    dot[3 * i + 2] = grown;
    tint.set(colourOf(song), 4 * i);
  }
  const attributes = { getDot: { value: dot, size: 3 }, getTint: { value: tint, size: 4, normalized: true } };
  return new DotLayer({ id, data: { length, attributes }, visible: length > 0 });
}

function draw(limit = Infinity) {
  const { column, chosen, others, view } = state;
  const diameter = Math.min(12, DOT * 2 ** (0.4 * view.zoom));
  const stressed = others.length && chosen.length < 2000 ? Math.max(7, diameter) : diameter;
  const layers = [
    dots("others", others, limit / 2, diameter, () => FAINT),
    dots("chosen", chosen, limit, stressed, (song) => column.palette[column.shades[song]]),
  ];
  camera.setProps({ viewState: view, layers });
  placeLabels();
  showSong(state.pinned);
}

// While the view moves, as many dots are drawn as keep it fluid; at rest, all of them.
const motion = { limit: total, frame: null, last: 0, rest: null };

function moveTo(view) {
  state.view = { minZoom: -4, maxZoom: 12, target: view.target, zoom: view.zoom };
  camera.setProps({ viewState: state.view });
  motion.frame ??= requestAnimationFrame((now) => {
    const gap = now - motion.last;
    if (gap < 250) motion.limit *= gap > 25 ? 0.6 : 1.02;
    motion.limit = Math.max(5000, Math.min(total, motion.limit));
    Object.assign(motion, { frame: null, last: now });
    draw(motion.limit);
    clearTimeout(motion.rest);
    motion.rest = setTimeout(draw, 250);
  });
}

function wholeMap() {
  Object.assign(size, { width: byId("map").clientWidth, height: byId("map").clientHeight });
  const fit = Math.min(size.width / songs.width, size.height / songs.height, 4);
  return { target: [0, 0], zoom: Math.log2(0.92 * fit) };
}

// ---- Names of the archetypes: the larger one wins where two would overlap ----

const labels = songs.labels.map(({ name, x, y }) => {
  const node = byId("labels").appendChild(element("div", "", name));
  return { node, x, y, width: node.offsetWidth, height: node.offsetHeight };
});

function placeLabels() {
  const taken = [];
  for (const { node, x, y, width, height } of labels) {
    const [left, middle] = onScreen(x, y);
    const isFree = (top) =>
      taken.every((box) => Math.abs(box.left - left) > (box.width + width) / 2 || Math.abs(box.top - top) > height);
    const top = [middle, middle + height + 1, middle - height - 1].find(isFree);
    node.style.visibility = top === undefined ? "hidden" : "visible";
    if (top === undefined) continue;
    taken.push({ left, top, width });
    node.style.transform = `translate(${Math.round(left - width / 2)}px, ${Math.round(top - height / 2)}px)`;
  }
}

// ---- One song ----

function valueOf(column, song) {
  const value = column.values[song];
  return value === null ? "missing" : column.categories ? column.categories[value] : String(value);
}

function songAt({ offsetX, offsetY }) {
  const { target, zoom } = state.view;
  const x = target[0] + (offsetX - size.width / 2) / 2 ** zoom;
  const y = target[1] - (offsetY - size.height / 2) / 2 ** zoom;
  let [nearest, least] = [null, (12 / 2 ** zoom) ** 2];
  for (const song of state.chosen) {
    const distance = (songs.x[song] - x) ** 2 + (songs.y[song] - y) ** 2;
    if (distance < least) [nearest, least] = [song, distance];
  }
  return nearest;
}

function describe(song) {
  const shown = [...new Set([archetypes, state.column])];
  const here = state.chosen.filter((other) => songs.x[other] === songs.x[song] && songs.y[other] === songs.y[song]);
  return [
    element("div", "title", songs.title[song]),
    element("div", "", songs.artist[song]),
    ...shown.map((column) => element("p", "", `${column.name}: ${valueOf(column, song)}`)),
    element("p", "", here.length > 1 ? `and ${here.length - 1} more in this place` : ""),
    ...(songs.lyrics ? [element("div", "lyrics", songs.lyrics[song])] : []),
  ];
}

function showSong(song) {
  const [tip, ring] = [byId("tip"), byId("ring")];
  tip.hidden = ring.hidden = song === null;
  if (song === null) return;
  tip.replaceChildren(...describe(song));
  tip.classList.toggle("pinned", song === state.pinned);
  const [x, y] = onScreen(songs.x[song], songs.y[song]);
  const left = x + 14 + tip.offsetWidth < size.width ? x + 14 : x - 14 - tip.offsetWidth;
  const top = Math.min(y + 14, size.height - tip.offsetHeight - 4);
  ring.style.transform = `translate(${x}px, ${y}px)`;
  tip.style.transform = `translate(${Math.max(0, left)}px, ${Math.max(0, top)}px)`;
}

function goTo(song) {
  state.pinned = song;
  moveTo({ target: [songs.x[song], songs.y[song]], zoom: Math.max(state.view.zoom, 3) });
}

// ---- Search and legend ----

const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f'’]/g, "").toLowerCase();
let searchable = null; // built at the first search

function row(name, aside, onclick) {
  const button = Object.assign(element("button", "row"), { onclick, title: name, dir: "ltr" });
  button.append(element("span", "name", name), element("span", "aside", aside));
  return button;
}

function listResults(query) {
  const ranks = [[], [], [], []]; // the query is the title, is in it, is in the artist, or none of these
  for (const song of query ? state.chosen : []) {
    const [title, artist] = searchable[song].split("\n", 2);
    ranks[[title === query, title.includes(query), artist.includes(query), true].indexOf(true)].push(song);
  }
  const best = ranks.flat().slice(0, 100);
  byId("results").replaceChildren(...best.map((song) => row(songs.title[song], songs.artist[song], () => goTo(song))));
}

function choose() {
  const query = plain(byId("search").value).trim();
  const words = query.split(/\s+/).filter(Boolean);
  const fields = (song) => [songs.title[song], songs.artist[song], valueOf(archetypes, song), songs.lyrics?.[song]];
  if (query) searchable ??= everySong.map((song) => plain(fields(song).join("\n")));
  Object.assign(state, { chosen: [], others: [], pinned: null });
  for (const song of everySong) {
    const inCategory = state.category === null || state.column.shades[song] === state.category;
    const matches = inCategory && words.every((word) => searchable[song].includes(word));
    (matches ? state.chosen : state.others).push(song);
  }
  const part = state.others.length ? `${state.chosen.length.toLocaleString("en")} of ` : "";
  byId("count").textContent = `${part}${total.toLocaleString("en")} songs`;
  listResults(query);
  draw();
}

function legendEntry({ name, shade, count }) {
  const button = row(name, count.toLocaleString("en"), () => {
    state.category = state.category === shade ? null : shade;
    for (const other of byId("legend").querySelectorAll("button")) {
      other.ariaPressed = other === button && state.category !== null;
    }
    choose();
  });
  const swatch = element("span", "swatch");
  swatch.style.background = `rgb(${state.column.palette[shade]})`;
  button.prepend(swatch);
  return button;
}

function colourBy(column) {
  Object.assign(state, { column, category: null });
  byId("legend").replaceChildren(...column.legend.map(legendEntry));
  if (column.ticks) {
    const [ramp, ticks] = [element("div", "ramp"), element("div", "ticks")];
    ramp.style.background = `linear-gradient(to right, ${column.palette.slice(0, -1).map((rgb) => `rgb(${rgb})`)})`;
    ticks.append(...column.ticks.map((tick) => element("span", "", tick)));
    byId("legend").prepend(ramp, ticks);
  }
  choose();
}

// ---- Start ----

state.view = wholeMap();
const camera = new deck.Deck({
  canvas: byId("canvas"),
  views: new deck.OrthographicView({ flipY: false }),
  viewState: state.view,
  controller: true,
  deviceProps: { webgl: { antialias: false } },
  _pickable: false, // songAt is quicker than a second pass on the graphics card
  onViewStateChange: ({ viewState }) => moveTo(viewState),
  onResize: (resized) => {
    Object.assign(size, resized);
    moveTo(state.view);
  },
  onClick: ({ x, y }) => showSong((state.pinned = songAt({ offsetX: x, offsetY: y }))),
  onLoad: () => (document.body.dataset.ready = true),
  onError: (error) => {
    byId("failure").hidden = false;
    console.error(error);
  },
  getCursor: ({ isDragging }) => (isDragging ? "grabbing" : "default"),
});

byId("canvas").onpointermove = (event) => {
  if (!event.buttons) showSong(state.pinned ?? songAt(event));
};
byId("canvas").onpointerleave = () => showSong(state.pinned);
byId("search").oninput = choose;
byId("search").onkeydown = ({ key }) => {
  if (key === "Enter") byId("results").firstChild?.click();
};
byId("colour").append(...songs.columns.map(({ name }) => element("option", "", name)));
byId("colour").selectedIndex = songs.first;
byId("colour").onchange = ({ target }) => colourBy(songs.columns[target.selectedIndex]);
byId("reset").onclick = () => {
  byId("search").value = "";
  colourBy(state.column);
  moveTo(wholeMap());
};
colourBy(state.column);
