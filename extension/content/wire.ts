/**
 * The node on which the content script and the hook exchange events. It is never attached, so the page sees
 * none of them, and document.open() leaves their listeners alone.
 */
export const wire = document.createTextNode("");
