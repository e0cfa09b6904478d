/** The browser that the suite runs on. */
export const family = process.env.TABWIRE_TEST_BROWSER || "chromium";
if (!["chromium", "firefox"].includes(family)) {
  throw new Error(`TABWIRE_TEST_BROWSER is chromium or firefox, not "${family}"`);
}

export const inFirefox = family === "firefox";

/** The options of a test that is about Chromium itself. */
export const chromiumOnly = (reason) => ({ skip: inFirefox && reason });

/** The options of a test of what only the debugger can do. */
export const needsDebugger = chromiumOnly("Firefox gives extensions no debugger");

/** The options of a test that blocks a page with a synchronous XHR. */
export const blocksOnXhr = chromiumOnly("Firefox goes on answering during a synchronous XHR");

/** One of the browser's own pages. */
export const browserPage = inFirefox ? "about:license" : "chrome://version";
