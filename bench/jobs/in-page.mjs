// Code for the page, where a tool has no command of its own.

const named = (selector, name) =>
  `[...document.querySelectorAll("${selector}")].find((element) => element.innerText.trim() === "${name}")`;

export const sortOf = (column) => `${named("th, [role=columnheader]", column)}.ariaSort`;

/** The middle of the control with this text, as `{x, y}`. */
export const middleOf = (name) =>
  `(({ x, y, width, height }) => ({ x: Math.round(x + width / 2), y: Math.round(y + height / 2) }))(${named("button, th, [role=columnheader]", name)}.getBoundingClientRect())`;

/** Answers the next fetch of a path with a 500. */
export const failOnce = (path) =>
  `{ const real = fetch; fetch = async (url, init) => { if (!String(url).includes("${path}")) return real(url, init); fetch = real; return new Response("", { status: 500 }) } }`;
