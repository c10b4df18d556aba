// The dots, the themes' names and the camera. deck.gl gives the gestures and WebGL.

const DOT = Math.min(9, Math.max(2.4, 330 / Math.sqrt(everySong.length))); // pixels across, at zoom 0
const FAINT = [222, 225, 230];
const DARK = [29, 35, 48];
const size = { width: byId("map").clientWidth, height: byId("map").clientHeight };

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

// ---- Between the map's units and pixels ----

function onScreen(x, y) {
  const { target, zoom } = state.view;
  return [size.width / 2 + (x - target[0]) * 2 ** zoom, size.height / 2 - (y - target[1]) * 2 ** zoom];
}

function onMap(left, top) {
  const { target, zoom } = state.view;
  return [target[0] + (left - size.width / 2) / 2 ** zoom, target[1] - (top - size.height / 2) / 2 ** zoom];
}

// The songs within `margin` pixels of the map's left `width` pixels.
function inView(list, width, margin) {
  const [left, top] = onMap(-margin, -margin);
  const [right, bottom] = onMap(width + margin, size.height + margin);
  const { x, y } = songs;
  return list.filter((song) => x[song] > left && x[song] < right && y[song] > bottom && y[song] < top);
}

function songAt(left, top) {
  const [x, y] = onMap(left, top);
  let [nearest, least] = [null, (14 / 2 ** state.view.zoom) ** 2];
  for (const song of [...similarToOpen(), ...shown.chosen]) {
    const distance = (songs.x[song] - x) ** 2 + (songs.y[song] - y) ** 2;
    if (distance < least) [nearest, least] = [song, distance];
  }
  return nearest;
}

// ---- Dots ----

const similarToOpen = () => songs.similar[state.song] ?? [];

// The songs come shuffled, so the first `limit` of them are a fair sample.
function dots(id, list, limit, diameter, colourOf) {
  const visible = inView(list, size.width, 10);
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
  const { column, view, song } = state;
  const { chosen, others } = shown;
  const colourOf = (one) => column.palette[column.shades[one]];
  const diameter = Math.min(12, DOT * 2 ** (0.4 * view.zoom));
  const stressed = Math.max(7, diameter);
  const circled = song === null ? [] : [...similarToOpen(), song];
  const layers = [
    dots("others", others, limit / 2, diameter, () => FAINT),
    dots("chosen", chosen, limit, others.length && chosen.length < 500 ? stressed : diameter, colourOf),
    dots("circles", circled, Infinity, stressed + 5, () => DARK),
    dots("circled", circled, Infinity, stressed, colourOf),
  ];
  camera.setProps({ viewState: view, layers });
  placeLabels();
  pointAt(null);
}

// Ring a song and name it beside its dot. With none, the ring goes back to the open song.
function pointAt(song) {
  const [tip, ring, ringed] = [byId("tip"), byId("ring"), song ?? state.song];
  tip.hidden = song === null || song === state.song;
  ring.hidden = ringed === null;
  if (ring.hidden) return;
  const [x, y] = onScreen(songs.x[ringed], songs.y[ringed]);
  ring.style.transform = `translate(${x}px, ${y}px)`;
  if (tip.hidden) return;
  tip.replaceChildren(...songTip(song));
  const left = x + 14 + tip.offsetWidth < freeWidth() ? x + 14 : x - 14 - tip.offsetWidth;
  const top = y + 14 + tip.offsetHeight < size.height ? y + 14 : y - 14 - tip.offsetHeight;
  tip.style.transform = `translate(${Math.max(0, left)}px, ${top}px)`;
}

// ---- Names of the themes ----

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const labels = songs.themes.map(({ name, x, y }) => {
  const node = Object.assign(document.createElement("div"), { textContent: name, dir: "auto" });
  return { node: byId("labels").appendChild(node), x, y, box: null };
});

function measureLabels() {
  for (const label of labels) [label.width, label.height] = [label.node.offsetWidth, label.node.offsetHeight];
}

const overlap = (one, other) =>
  Math.abs(one.x - other.x) < (one.width + other.width) / 2 &&
  Math.abs(one.y - other.y) < (one.height + other.height) / 2;

// A name stays whole within the map. Where two would overlap, the larger theme's is shown.
function placeLabels() {
  const [taken, right] = [[], freeWidth()];
  for (const label of labels) {
    const { node, width, height } = label;
    const [x, y] = onScreen(label.x, label.y);
    const boxes = [0, 0.3, -0.3, 0.6, -0.6].map((shift) => ({
      x: clamp(x, width / 2, right - width / 2),
      y: clamp(y + shift * (height + 2), height / 2, size.height - height / 2),
      width,
      height,
    }));
    const isInView = x > 0 && x < right && y > 0 && y < size.height;
    label.box = isInView && boxes.find((box) => !taken.some((other) => overlap(box, other)));
    node.style.visibility = label.box ? "visible" : "hidden";
    if (!label.box) continue;
    taken.push(label.box);
    node.style.transform = `translate(${Math.floor(label.box.x - width / 2)}px, ${Math.floor(label.box.y - height / 2)}px)`;
  }
}

// What a click would open. A name lies over the dots, unless some of them are singled out.
function targetAt(x, y) {
  const song = songAt(x, y);
  const theme = labels.findIndex(({ box }) => box && overlap(box, { x, y, width: 0, height: 0 }));
  return theme < 0 || (song !== null && shown.others.length) ? { song } : { song: null, theme };
}

// ---- The camera ----

// While the view moves, as many dots are drawn as keep it fluid; at rest, all of them.
const motion = { limit: everySong.length, frame: null, last: 0, rest: null };

function moveTo({ target, zoom }) {
  state.view = { minZoom: -4, maxZoom: 12, target, zoom: clamp(zoom, -4, 12) };
  camera.setProps({ viewState: state.view });
  motion.frame ??= requestAnimationFrame((now) => {
    const gap = now - motion.last;
    if (gap < 250) motion.limit *= gap > 25 ? 0.6 : 1.02;
    motion.limit = clamp(motion.limit, 5000, everySong.length);
    Object.assign(motion, { frame: null, last: now });
    draw(motion.limit);
    clearTimeout(motion.rest);
    motion.rest = setTimeout(() => {
      if (motion.limit < everySong.length) draw();
      writeAddress();
    }, 250);
  });
}

// The width of the map that the card leaves uncovered.
function freeWidth() {
  const left = byId("card").offsetLeft - byId("map").offsetLeft;
  return left > 0 ? left : size.width;
}

// The view that holds all of `list` in the map's left `width` pixels, at no more than `closest`.
function viewOf(list, width, closest) {
  const [[left, right], [bottom, top]] = [songs.x, songs.y].map((axis) =>
    [Math.min, Math.max].map((extreme) => list.reduce((best, song) => extreme(best, axis[song]), axis[list[0]])),
  );
  const zoom = Math.min(closest, Math.log2(Math.min((width - 40) / (right - left), (size.height - 80) / (top - bottom))));
  return { target: [(left + right + (size.width - width) / 2 ** zoom) / 2, (bottom + top) / 2], zoom };
}

const wholeMap = () => viewOf(everySong, size.width, 2);

// Move and zoom out, if that is needed to see every song of `list`.
function reveal(list) {
  const width = freeWidth();
  if (inView(list, width, -10).length < list.length) moveTo(viewOf(list, width, state.view.zoom));
}
