import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/**
 * Starts `nmhost serve` for a user, on a free port unless the flags name one.
 * Gives what it printed (`url`, …), `port`, `token`, `pid` and `stop(signal?)`, which gives the exit code.
 */
export const startServe = (user, ...flags) => startServeUnder([], user, ...flags);

/** The same, under a command such as `nsenter` that becomes the server. */
export async function startServeUnder(wrapper, user, ...flags) {
  const port = flags.includes("--port") ? [] : ["--port", "0"];
  const [command, ...args] = [...wrapper, user.binary, "serve", "--json", ...port, ...flags.map(String)];
  const child = spawn(command, args, { cwd: user.project, env: user.env, stdio: ["ignore", "pipe", "inherit"] });
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const exited = once(child, "exit").finally(() => process.off("exit", kill));
  const { value: line } = await createInterface({ input: child.stdout })[Symbol.asyncIterator]().next();
  const printed = JSON.parse(line ?? "{}");
  if (!printed.url) throw new Error(`nmhost serve did not start: ${line ?? "see its standard error"}`);
  return {
    ...printed,
    port: Number(new URL(printed.url).port),
    token: (await user.run("token")).trim(),
    pid: child.pid,
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
