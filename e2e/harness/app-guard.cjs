// Loaded into every process of a dev server that apps.mjs starts.

// A test that is killed outright cannot end its server.
setInterval(() => {
  try {
    process.kill(Number(process.env.TABWIRE_TEST_PID), 0);
  } catch {
    process.kill(process.pid, "SIGKILL");
  }
}, 1000).unref();

// Next asks npm for its latest version, and has no switch for that.
const { fetch } = globalThis;
globalThis.fetch = async (input, options) => {
  const { hostname } = new URL(input.url ?? input);
  if (!["", "localhost", "127.0.0.1"].includes(hostname))
    throw new TypeError(`Tests stay off the network: ${hostname}`);
  return fetch(input, options);
};
