import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { User } from "./tabwire.mjs";
import { until } from "./wait.mjs";

/** A user with nothing installed, a temp folder of their own and no display, whose browser `launch` starts. */
export class Newcomer extends User {
  /** Where `install` puts the binary. */
  installed = join(this.home, "bin", "nmhost");
  profile = join(this.dir, "my profile");
  temp = join(this.dir, "t");

  constructor() {
    super({ race: false });
    fs.mkdirSync(this.temp);
    Object.assign(this.env, { TABWIRE_BROWSER_PATH: process.env.TABWIRE_BROWSER_PATH, TMPDIR: this.temp });
  }

  async brokenHops() {
    const { code, stdout } = await this.cli(["doctor", "--json"]);
    const { ok, checks } = JSON.parse(stdout);
    const broken = checks.filter((check) => check.status === "broken");
    assert.deepEqual([ok, code], broken.length ? [false, 1] : [true, 0]);
    return broken;
  }

  /** Resolves once the browser is connected, to a function that signals `launch` and gives its exit code. */
  async launch(args, program = this.binary) {
    const child = spawn(program, ["launch", ...args], { env: this.env });
    const exit = once(child, "exit");
    const stop = async (signal = "SIGTERM") => {
      child.kill(signal);
      return (await exit)[0];
    };
    this.atStop(stop);
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (output += data));
    await until("launch has connected", () => output.includes("is connected") || child.exitCode !== null, 40_000);
    assert.equal(child.exitCode, null, output);
    return stop;
  }

  page(address) {
    return until(`${address} is listed`, async () => (await this.json("pages")).pages.find((p) => p.url === address));
  }

  /** Browsers and hosts alike have a path under the user's folder on their command line. */
  processes() {
    const all = execFileSync("ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" });
    return all.split("\n").filter((line) => line.includes(this.dir));
  }
}
