/** Whether this is Firefox. It works in the background, the extension's pages and content scripts, not in the hook. */
export const inFirefox = globalThis.chrome?.runtime?.getURL?.("").startsWith("moz-extension:") === true;
