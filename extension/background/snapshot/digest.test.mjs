import assert from "node:assert/strict";
import { test } from "node:test";
import { digest } from "./digest.ts";

const NONE = { targets: [], announced: new Set(), uncovered: new Set(), before: [] };
const linesOf = (diff, interest) => digest(diff, { ...NONE, ...interest }).text.split("\n");
const many = (length, line) => Array.from({ length }, (_, i) => line(i));

test("the target, an alert and the focus lead, and what does not fit is counted", () => {
  const flood = many(300, (i) => `+ *[${i + 10}] link "Item ${i}"`);
  const interest = { targets: [1], announced: new Set(["Saved"]), focus: { ref: 2, line: "(the focus is on [2])" } };
  const lines = linesOf([...flood, "+ Saved", '~ [1] button "Go" pressed'], interest);
  assert.deepEqual(lines.slice(0, 4), ['~ [1] button "Go" pressed', "+ Saved", "(the focus is on [2])", flood[0]]);
  assert.equal(lines.at(-1), `(${304 - lines.length} more lines changed; take a snapshot for the rest)`);
  assert.ok(lines.join("\n").length < 1600);
});

test("a few rows are listed, and of many the first two stand for the rest", () => {
  const rows = many(6, (i) => `+ ${i} | Ann`);
  assert.deepEqual(linesOf(rows.slice(0, 5)), rows.slice(0, 5));
  assert.deepEqual(linesOf(["- 9 | Bo", ...rows]), [
    rows[0],
    rows[1],
    "(6 rows changed; take a snapshot for the rest)",
  ]);
});

test("what a closed modal uncovers, and much that went, is only counted", () => {
  const page = many(8, (i) => `Line ${i}`);
  const diff = [...many(7, (i) => `- Modal ${i}`), ...page.map((line) => `+ ${line}`), "+ Done"];
  assert.deepEqual(linesOf(diff, { uncovered: new Set(page) }), [
    "+ Done",
    "(7 lines went, 8 lines came back as before; take a snapshot for the rest)",
  ]);
});

test("a long row loses words, and keeps its refs and states", () => {
  const words = "word ".repeat(150).trim();
  const row = `+ ${words} | *[1] link "${words}" | *[2] button "Last" disabled`;
  const { text, shown } = digest([row], NONE);
  assert.match(text, /^\+ word.*… \| \*\[1\] link "word.*…" \| \*\[2\] button "Last" disabled$/);
  assert.deepEqual(shown, [row]);
});

test("a long row that changed shows which row it is, and the cells that are not as they were", () => {
  const row = (...cells) =>
    ["[1] checkbox", "Ann", ...many(3, (i) => `${i} ${"word ".repeat(15)}.`), ...cells].join(" | ");
  const changed = (from, to) => linesOf([`~ ${to}`], { before: ["Users", `  ${from}`] })[0];
  assert.equal(changed(row("Guest", "Oslo"), row("Admin", "Oslo")), "~ [1] checkbox | Ann | … | … | … | Admin | …");
  for (const [from, to] of [
    [row("Guest"), row("Guest", "Oslo")],
    [row('[2] textbox "Key" value="a | b"'), row('[2] textbox "Key" value="a | c"')],
  ]) {
    assert.equal(changed(from, to), `~ ${to}`);
  }
});
