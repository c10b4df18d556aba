// The songs that page.py wrote into the page: their values, the search, and lists as CSV.
// A song is known by its position in those arrays.
"use strict";

const byId = (id) => document.getElementById(id);
const songs = JSON.parse(byId("songs").textContent);
const everySong = songs.row.map((_, song) => song);
const inFileOrder = [...everySong].sort((one, other) => songs.row[one] - songs.row[other]);
const [themeColumn] = songs.columns; // its shades are positions in songs.themes

function valueOf(column, song) {
  const value = column.values[song];
  return value !== null && column.categories ? column.categories[value] : value;
}

// ---- Search ----

// The words of a text, without case, accents or punctuation, and with a space on either side of each.
function spaced(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'’]/g, "");
  const words = plain.replace(/&/g, " and ").replace(/[^\p{L}\p{N}\p{M}]+/gu, " ").trim();
  return ` ${words || plain.trim()} `; // a name may be all punctuation
}

// What the spellings of one name share: "The Salt & Sea" and "salt-sea" both give "saltsea".
const nameKey = (words) => words.replace(/^ the(?= .)| and(?= .)| /g, "");

let searchable = null; // built at the first search

function searchFields() {
  const themes = songs.themes.map(({ name }) => spaced(name));
  return everySong.map((song) => {
    const [title, artist] = [spaced(songs.title[song]), spaced(songs.artist[song])];
    const credit = title + artist;
    const all = credit + themes[themeColumn.shades[song]] + (songs.lyrics ? spaced(songs.lyrics[song]) : "");
    return { artist, credit, all, titleKey: nameKey(title), artistKey: nameKey(artist) };
  });
}

// The songs that hold every word of the query, best first, and those that do only inside longer words.
function search(query) {
  const phrase = spaced(query);
  const key = nameKey(phrase);
  const parts = phrase.replace(/(?<=.) and(?= .)/g, "").trim().split(" ");
  const words = parts.map((part) => ` ${part} `);
  const holds = (text, wanted) => wanted.every((word) => text.includes(word));
  const tests = [
    ({ artistKey }) => artistKey === key,
    ({ titleKey: title, artistKey: artist }) =>
      title === key || (key.length === title.length + artist.length && [artist + title, title + artist].includes(key)),
    ({ artist }) => holds(artist, words),
    ({ credit }) => holds(credit, words),
    ({ all }) => songs.lyrics && words.length > 1 && all.includes(phrase),
    ({ all }) => holds(all, words),
    ({ all }) => holds(all, parts),
  ];
  const ranks = tests.map(() => []);
  searchable ??= searchFields();
  for (const song of inFileOrder) ranks[tests.findIndex((test) => test(searchable[song]))]?.push(song);
  return { partial: ranks.pop(), whole: [].concat(...ranks) };
}

// ---- Download ----

// As in storage/tables.py, text that a spreadsheet would run as a formula gets an apostrophe.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const isFormula = /^(\s*[-=+@]|[\t\r])/.test(value) && !/^[-+]?\d*\.?\d+$/.test(value);
  return `"${isFormula ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

function download(list) {
  const columns = songs.columns.filter(({ name }) => name !== "Artist");
  const header = ["Row", "Title", "Artist", ...columns.map(({ name }) => name)];
  const rows = list.map((song) => [
    songs.row[song],
    songs.title[song],
    songs.artist[song],
    ...columns.map((column) => valueOf(column, song)),
  ]);
  const lines = [header, ...rows].map((cells) => `${cells.map(csvCell).join(",")}\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "song-list.csv" }).click();
}
