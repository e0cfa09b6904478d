// A full disk and a read-only home. Both are made with mounts, since file modes would not stop root.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { until } from "../e2e/harness/wait.mjs";

const mount = (...args) => execFileSync("mount", args);
export const unmount = (folder) => execFileSync("umount", ["--lazy", folder]);

/** Puts a folder on a disk of its own. */
export function mountDisk(folder, bytes) {
  fs.mkdirSync(folder, { recursive: true });
  mount("-t", "tmpfs", "-o", `size=${bytes},mode=700`, "soak", folder);
}

/** Takes all free space, until the function that it returns is called. */
function fill(folder) {
  const ballast = join(folder, "ballast");
  const { bavail, bsize } = fs.statfsSync(folder);
  assert.throws(() => fs.writeFileSync(ballast, Buffer.alloc((bavail + 1) * bsize)), { code: "ENOSPC" });
  return () => fs.rmSync(ballast);
}

async function assertRefused(user, args, cause) {
  const { code, stdout, stderr } = await user.cli(args);
  assert.ok(code !== 0 && cause.test(stdout + stderr), `nmhost ${args.join(" ")} exits ${code}: ${stdout}${stderr}`);
}

/** Makes a journal, and gives two ways to write to it that have not opened it yet. */
async function journalWriters(user) {
  const transcript = join(user.home, "transcript.jsonl");
  const save = () => {
    const row = { type: "user", sessionId: randomUUID(), uuid: "1", message: { role: "user", content: "hello" } };
    fs.writeFileSync(transcript, `${JSON.stringify(row)}\n`);
  };
  const importing = ["journal", "import", transcript];
  save();
  await user.run(...importing);
  save();
  const client = await user.mcp();
  return {
    async assertRefused(cause) {
      const explained = new RegExp(`journal\\.db: (${cause.source}).*try again`, "s");
      await assertRefused(user, importing, explained);
      const { error } = await this.logTurn();
      assert.equal(error?.code, "unsupported");
      assert.match(`${error.message} ${error.hint}`, explained);
    },
    async assertWorking() {
      assert.match(await user.run(...importing), /1 new session/);
      assert.ok((await this.logTurn()).session_id);
    },
    async logTurn() {
      const { content } = await client.callTool({ name: "log_turn", arguments: { role: "user", content: "hello" } });
      return JSON.parse(content[0].text);
    },
    stop: () => client.close(),
  };
}

/** Calls go on while `spoil` is in force, whatever has to write says why it cannot, and no file is harmed. */
async function withoutWriting(world, { spoil, cause, meanwhile }) {
  const { user, bystander } = world;
  await user.run("deny", "kept.example");
  const settings = () => fs.readFileSync(join(user.home, "config.toml"), "utf8");
  const before = settings();
  const journal = await journalWriters(user);
  try {
    const crowd = await world.crowd([bystander]);
    const mend = spoil();
    try {
      await assertRefused(user, ["allow", "new.example"], cause);
      assert.equal(settings(), before);
      await journal.assertRefused(cause);
      await world.referee.tryEverything((await world.agents())[0], bystander);
      await crowd.stop();
      await meanwhile();
    } finally {
      mend();
    }
    await journal.assertWorking();
  } finally {
    await journal.stop();
  }
  await user.run("allow", "new.example");
  await user.run("deny", "new.example");
}

export async function fullDisk(world) {
  const { user, bystander } = world;
  const [saved, cause] = [join(user.project, "saved.txt"), /no space left|disk is full/];
  fs.writeFileSync(saved, "earlier");
  await withoutWriting(world, {
    cause,
    spoil() {
      const frees = [user.home, user.project].map(fill);
      return () => frees.map((free) => free());
    },
    async meanwhile() {
      await assertRefused(user, ["eval", "'x'.repeat(1e5)", "--page", bystander.tabId, "--save-to", saved], cause);
      assert.equal(fs.readFileSync(saved, "utf8").slice(0, 20), "earlier", "a save that fails leaves the old file");
    },
  });
  const free = fill(user.project);
  try {
    const exporting = ["journal", "export", "--json", "--output", saved];
    await assertRefused(user, exporting, /invalid_input.*saved\.txt: no space left/s);
    assert.equal(fs.readFileSync(saved, "utf8").slice(0, 20), "earlier", "an export that fails leaves the old file");
    assert.deepEqual(fs.readdirSync(user.project), ["ballast", "saved.txt"]);
  } finally {
    free();
  }
}

export async function readOnlyHome(world) {
  const { user, host, bystander } = world;
  const { pid } = await host.call("status");
  const cause = /read-only/;
  await withoutWriting(world, {
    cause,
    spoil() {
      mount("--bind", "-o", "ro", user.home, user.home);
      return () => unmount(user.home);
    },
    async meanwhile() {
      // The next host cannot make its socket.
      process.kill(pid, "SIGKILL");
      await until("a call says why", () => assertRefused(user, ["pages"], cause).then(() => true), 5000);
      await assertRefused(user, ["doctor"], cause);
    },
  });
  await host.connected(pid);
  await world.referee.probe((await world.agents())[0], bystander, "eval");
}
