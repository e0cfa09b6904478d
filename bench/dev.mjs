import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { until } from "../e2e/harness/index.mjs";
import { interleave, timed } from "./lib/measure.mjs";

const [REQUESTS, LINES] = [200, 10];
/** Writes that wait for their reader, as those to a terminal do, so that a slow reader shows in the answers. */
const SERVER = `process.stdout._handle.setBlocking(true);
  const server = require("node:http").createServer((request, response) => {
    for (let i = 0; i < ${LINES}; i++) console.log("query", request.url, i, "SELECT id, name, price FROM items WHERE cart_id = 7");
    response.end("sold");
  });
  server.listen(0, "127.0.0.1", () => console.log("Listening on http://127.0.0.1:" + server.address().port));
  process.stdin.resume().on("end", process.exit);`;

async function startServer(env, ...wrapper) {
  const [program, ...args] = [...wrapper, process.execPath, "-e", SERVER];
  const child = spawn(program, args, { env });
  const lines = createInterface(child.stdout);
  const url = (await once(lines, "line"))[0].match(/http\S+/)[0];
  let printed = 0;
  let expected = 0;
  lines.on("line", (line) => (printed += line.includes("/item/")));
  const serve = timed(
    async () => {
      for (let i = 0; i < REQUESTS; i++) assert.equal(await (await fetch(`${url}/item/${i}`)).text(), "sold");
    },
    () => {
      expected += REQUESTS * LINES;
      return until("every line has come through", () => printed === expected);
    },
  );
  return { url, serve, stop: () => child.stdin.end() };
}

export default async function ({ user, host }) {
  const [bare, wrapped] = [await startServer(user.env), await startServer(user.env, user.binary, "dev", "--")];
  const compare = async (measure, maxRatio) => {
    const times = await interleave({ value: wrapped.serve, baseline: bare.serve }, { rounds: 20 });
    return { measure, ...times, against: "run bare", unit: "ms", maxRatio };
  };
  try {
    const tab = await host.open(wrapped.url);
    const rows = [await compare(`${REQUESTS} requests to a server that prints ${LINES} lines for each`, 1.5)];
    assert.ok((await tab.entries({ match: "/item/" })).length > 0);
    const { pid } = await host.call("status");
    process.kill(pid, "SIGSTOP");
    const stopped = compare("The same, with a host that has stopped reading", 1.5);
    return [...rows, await stopped.finally(() => process.kill(pid, "SIGCONT"))];
  } finally {
    for (const server of [bare, wrapped]) server.stop();
  }
}
