// The lists, the legend and the cards.
// Users' text reaches the page through textContent alone, so it is never read as markup.

const PAGE = 100; // rows of a list that are shown at a time
const number = (n) => n.toLocaleString("en");
const counted = (n) => `${number(n)} song${n === 1 ? "" : "s"}`;

function element(tag, className, text = "", properties = {}) {
  return Object.assign(document.createElement(tag), { className, textContent: text, dir: "auto" }, properties);
}

function heading(text, ...beside) {
  const line = element("div", "heading", "", { dir: "ltr" });
  line.append(element("h3", "", text), ...beside);
  return line;
}

function row(colour, name, minor, onclick) {
  const [button, swatch] = [element("button", "row", "", { onclick, dir: "ltr" }), element("span", "swatch")];
  swatch.style.background = `rgb(${colour})`;
  button.append(swatch, element("span", "name", name), element("span", "minor", minor));
  return button;
}

// ---- Lists of songs ----

function songRow(song) {
  const { palette, shades } = state.column;
  const open = () => openSong(song, songs.similar[song]);
  const button = row(palette[shades[song]], songs.title[song], songs.artist[song], open);
  button.onfocus = button.onmouseenter = () => pointAt(song);
  button.onblur = button.onmouseleave = () => pointAt(null);
  return button;
}

function songList(title, list) {
  const section = element("section", "", "", { dir: "ltr" });
  const more = element("button", "row more");
  let listed = 0;
  function listMore() {
    const rows = list.slice(listed, (listed += PAGE)).map(songRow);
    more.before(...rows);
    more.textContent = `Showing ${number(listed)} of ${number(list.length)}. Show more`;
    if (listed >= list.length) more.remove();
    return rows[0];
  }
  more.onclick = () => listMore().focus();
  section.append(heading(title, element("button", "link", "Download", { onclick: () => download(list) })), more);
  listMore();
  return list.length ? [section] : [];
}

function resultLists() {
  const { whole, partial } = shown;
  const lists = [
    ...songList(counted(whole.length), whole),
    ...songList(`${counted(partial.length)} with part of a word`, partial),
  ];
  return lists.length ? lists : [element("p", "", "No song matches.")];
}

// ---- Legend and filters ----

function legend() {
  const { column } = state;
  const rows = column.legend.map(({ name, shade }) =>
    row(column.palette[shade], name, "", () => toggleFilter(column, shade)),
  );
  if (!column.ticks) return rows;
  const [ramp, ticks] = [element("div", "ramp"), element("div", "ticks")];
  ramp.style.background = `linear-gradient(to right, ${column.palette.slice(0, -1).map((rgb) => `rgb(${rgb})`)})`;
  ticks.append(...column.ticks.map((tick) => element("span", "", tick)));
  return [ramp, ticks, ...rows];
}

// The legend counts the songs that the search and the other columns' filters leave.
function countLegend() {
  const { column, filters } = state;
  const counts = column.palette.map(() => 0);
  for (const song of filtered(shown.matched, column)) counts[column.shades[song]]++;
  byId("legend").querySelectorAll(".row").forEach((button, place) => {
    const { shade } = column.legend[place];
    button.lastChild.textContent = number(counts[shade]);
    button.ariaPressed = filters.get(column) === shade;
  });
}

const entryName = (column, shade) => column.legend.find((entry) => entry.shade === shade).name;

function filterPills() {
  return [...state.filters].map(([column, shade]) =>
    element("button", "pill", `${column.name}: ${entryName(column, shade)} ×`, {
      onclick: () => toggleFilter(column, shade),
      title: "Remove this filter",
    }),
  );
}

// ---- Cards ----

function valueText(column, song) {
  const value = valueOf(column, song) ?? "missing";
  return String(typeof value === "number" && Math.abs(value) < 1000 ? Number(value.toPrecision(3)) : value);
}

function songTip(song) {
  const columns = [...new Set([themeColumn, state.column])];
  return [
    element("b", "", songs.title[song]),
    element("p", "", songs.artist[song]),
    ...columns.map((column) => element("p", "minor", `${column.name}: ${valueText(column, song)}`)),
  ];
}

function songCard(song) {
  const theme = themeColumn.shades[song];
  const values = element("dl", "");
  for (const column of songs.columns.slice(1).filter(({ name }) => name !== "Artist")) {
    values.append(element("dt", "", column.name), element("dd", "", valueText(column, song)));
  }
  const { x, y } = songs;
  const beneath = inFileOrder.filter((other) => other !== song && x[other] === x[song] && y[other] === y[song]);
  return [
    element("h2", "", songs.title[song]),
    element("p", "", songs.artist[song]),
    row(themeColumn.palette[theme], songs.themes[theme].name, "its theme", () => openTheme(theme)),
    values,
    ...songList("Most similar songs, circled on the map", songs.similar[song]),
    ...songList("Under the same dot", beneath),
    ...(songs.lyrics ? [heading("Lyrics"), element("p", "lyrics", songs.lyrics[song])] : []),
  ];
}

function themeCard(theme) {
  const { name, words, typical, members } = songs.themes[theme];
  const share = ((100 * members.length) / everySong.length).toFixed(1);
  return [
    element("h2", "", name),
    element("p", "minor", `${counted(members.length)}, ${share}% of the map`),
    heading("Words that set it apart"),
    element("p", "", words.join(", ")),
    ...songList("Typical songs", typical),
    ...songList("All its songs, most typical first", members),
  ];
}
