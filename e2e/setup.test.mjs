// Set-up as a user meets it. Unlike the other suites, these tests start with nothing installed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { root, Site, until } from "./harness/index.mjs";
import { Newcomer } from "./harness/newcomer.mjs";
import { startServe } from "./harness/serve.mjs";

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "tw-")));
const older = join(scratch, "older");
const site = createServer((_, response) => {
  response.setHeader("content-type", "text/html");
  response.end("<link rel=icon href=data:,><script>throw new Error('at boot')</script>");
});
let url;

before(async () => {
  const manifest = join(root, "manifest.json");
  const olderManifest = { ...JSON.parse(fs.readFileSync(manifest)), version: "0.0.1" };
  fs.writeFileSync(`${older}.json`, JSON.stringify(olderManifest));
  fs.writeFileSync(`${older}.overlay`, JSON.stringify({ Replace: { [manifest]: `${older}.json` } }));
  const options = { cwd: root, env: { ...process.env, CGO_ENABLED: "0" } };
  execFileSync("go", ["build", "-trimpath", "-o", older, "-overlay", `${older}.overlay`, "./nmhost"], options);
  await once(site.listen(0, "127.0.0.1"), "listening");
  url = `http://127.0.0.1:${site.address().port}/`;
});

after(() => {
  site.close();
  fs.rmSync(scratch, { recursive: true });
});

test("install says what to do next and which sites are open", async (t) => {
  const user = Newcomer.during(t);
  const text = await user.run("install");
  for (const words of [
    "Load unpacked",
    join(user.home, "extension"),
    "Pin",
    "PATH",
    "connect",
    "localhost",
    "--access all",
  ]) {
    assert.ok(text.includes(words), `no "${words}" in:\n${text}`);
  }
  assert.equal(fs.statSync(user.home).mode & 0o777, 0o700);

  user.binary = user.installed;
  const again = await user.json("install", "--access", "all");
  assert.deepEqual([again.changed, again.access], [false, "all"]);
  const manifest = JSON.parse(fs.readFileSync(again.manifests[0]));
  assert.equal(manifest.path, user.installed);
  assert.deepEqual(manifest.allowed_origins, [`chrome-extension://${again.extensionId}/`]);
  assert.match(await user.run("install"), /Every site is open/);
});

test("bad usage and a missing browser are named, and write nothing", async (t) => {
  const user = Newcomer.during(t);
  for (const [args, code, message] of [
    [["install", "--access", "some"], 2, /ask or all/],
    [["install", "--user-data-dir", ""], 2, /is empty/],
    [["install", "--extension-id", "abc"], 2, /not an extension's id/],
    [["launch", "--browser", "safari"], 2, /chromium or firefox/],
    [["launch", "--window-size", "big"], 2, /like 1280x800/],
    [["launch", "two words"], 2, /neither a URL nor a file/],
    [["launch", "--browser-path", join(user.dir, "absent")], 1, /cannot run the browser/],
    [["demo", "--browser-path", "false"], 1, /did not load the extension/],
  ]) {
    const result = await user.cli(args);
    assert.equal(result.code, code, args.join(" "));
    assert.match(result.stderr, message);
  }
  assert.deepEqual(fs.readdirSync(user.dir, { recursive: true }).sort(), ["project", "t"]);
});

test("uninstall removes every registration and keeps the settings", async (t) => {
  const user = Newcomer.during(t);
  const found = await user.json("install", "--access", "all");
  const given = await user.json("install", "--user-data-dir", user.profile);
  assert.deepEqual(given.manifests.map(dirname), [join(user.profile, "NativeMessagingHosts")]);

  const said = execFileSync(user.installed, ["uninstall"], { env: user.env, cwd: user.project, encoding: "utf8" });
  assert.match(said, /Kept your settings and data:\n.*config\.toml/s);
  assert.deepEqual([...found.manifests, ...given.manifests].filter(fs.existsSync), []);
  assert.deepEqual(
    fs.readdirSync(user.home).filter((name) => !name.endsWith(".lock")),
    ["config.toml"],
  );
  assert.match(await user.run("uninstall"), /Removed nothing/);
});

test("a version mismatch is named, and install upgrades the running browser", async (t) => {
  const user = Newcomer.during(t);
  await user.launch([url, "--user-data-dir", user.profile], older);
  await user.page(url);
  const was = await user.json("status");
  assert.match(was.warnings.join(), /version mismatch.*0\.0\.1/);
  assert.deepEqual(
    (await user.brokenHops()).map((check) => check.hop),
    ["host start", "extension files", "versions"],
  );

  const upgrade = await user.json("install", "--user-data-dir", user.profile);
  assert.deepEqual([upgrade.changed, upgrade.reloaded, upgrade.warnings], [true, [was.hosts[0].browser], undefined]);
  const now = await user.json("status");
  assert.notEqual(now.hosts[0].pid, was.hosts[0].pid);
  assert.equal(now.hosts[0].extension.version, now.version);
  assert.deepEqual(await user.brokenHops(), []);
  assert.equal((await user.json("eval", "location.href")).value, url);

  await user.json("install", "--user-data-dir", user.profile);
  assert.equal((await user.json("status")).hosts[0].pid, now.hosts[0].pid, "nothing changed, so nothing restarts");
});

describe("doctor", () => {
  const user = new Newcomer();
  const reinstall = () => user.json("install", "--user-data-dir", user.profile);
  const config = join(user.home, "config.toml");
  let manifest;
  const replaceBinary = (script) => {
    fs.rmSync(user.installed);
    fs.writeFileSync(user.installed, `#!/bin/sh\n${script}\n`, { mode: 0o700 });
  };
  const editManifest = (change) => {
    fs.writeFileSync(manifest, JSON.stringify({ ...JSON.parse(fs.readFileSync(manifest)), ...change }));
  };
  after(() => user.stop());

  test("names the home before install, and the connection before the browser runs", async () => {
    assert.equal((await user.brokenHops())[0].hop, "home");
    [manifest] = (await reinstall()).manifests;
    const { stdout } = await user.cli(["doctor"]);
    assert.match(stdout, /first broken hop is: connection.*Load unpacked/);
    assert.match(stdout, /^Note: the script tag needs no extension/m);
  });

  test("evaluates in a page when all is well", async () => {
    await user.launch([url, "--user-data-dir", user.profile]);
    await user.page(url);
    assert.match(await user.run("doctor"), /^ok +eval +6 \* 7 is 42 in http/m);
  });

  for (const [hop, detail, damage] of [
    ["home", /mode 755/, () => fs.chmodSync(user.home, 0o755)],
    ["settings", /config\.toml/, () => fs.writeFileSync(config, "access = ")],
    ["binary", /not executable/, () => fs.chmodSync(user.installed, 0o600)],
    ["binary", /missing/, () => fs.rmSync(user.installed)],
    ["host start", /no valid answer.*out of luck/s, () => replaceBinary("echo 'out of luck' >&2; exit 3")],
    ["host start", /no valid answer/, () => replaceBinary(`echo Welcome; exec '${user.binary}' "$@"`)],
    ["extension files", /lacks page\.js/, () => fs.rmSync(join(user.home, "extension", "page.js"))],
    ["registration", /not registered/, () => fs.rmSync(manifest)],
    ["registration", /not valid JSON/, () => fs.writeFileSync(manifest, "{")],
    ["registration", /starts "\/moved"/, () => editManifest({ path: "/moved" })],
    ["registration", /does not allow/, () => editManifest({ allowed_origins: [] })],
  ]) {
    test(`names ${hop}: ${detail.source}`, async () => {
      damage();
      const [first] = await user.brokenHops();
      fs.rmSync(config, { force: true });
      await reinstall();
      assert.equal(first?.hop, hop);
      assert.match(first.detail, detail);
      assert.ok(first.fix);
      assert.deepEqual(await user.brokenHops(), [], "the fix works");
    });
  }

  test("names a host that listens but does not answer", async (t) => {
    const [{ pid }] = (await user.json("status")).hosts;
    process.kill(pid, "SIGSTOP");
    t.after(() => process.kill(pid, "SIGCONT"));
    const [first] = await user.brokenHops();
    assert.equal(first.hop, "connection");
    assert.match(first.detail, /does not answer/);
  });

  test("warns of a snap browser", async () => {
    fs.mkdirSync(join(user.dir, "snap", "chromium"), { recursive: true });
    assert.match(await user.run("doctor"), /^warning +sandbox +the snap chromium/m);
  });
});

test("doctor passes for someone who has only the script tag, while a page has it", async (t) => {
  const [user, owner, pages] = [Newcomer.during(t), Newcomer.during(t), await Site.start()];
  t.after(() => pages.stop());
  const serve = await startServe(user);
  user.atStop(serve.stop);
  const page = pages.page(await user.run("snippet"));
  assert.deepEqual(
    (await user.brokenHops()).map(({ hop }) => hop),
    ["script tag"],
  );
  await (await owner.startBrowser({ loadExtension: false })).browser.open(page);
  await user.page(page);
  assert.match(await user.run("doctor"), /^skipped +extension .*^ok +eval +6 \* 7 is 42/ms);
  await user.run("install");
  assert.match(await user.run("doctor"), /^warning +connection .*^ok +eval/ms);
});

test("launch captures boot errors beside another browser, and leaves nothing behind", async (t) => {
  const user = Newcomer.during(t);
  const stops = [];
  for (const [name, size, ...flags] of [
    ["first", [1280, 800]],
    ["second", [2000, 1100], "--window-size", "2000x1100"],
  ]) {
    stops.push(await user.launch([url + name, ...flags]));
    const { tabId } = await user.page(url + name);
    assert.deepEqual((await user.json("eval", "--page", tabId, "[innerWidth, innerHeight]")).value, size);
    const { entries } = await user.json("logs", "--page", tabId, "--level", "error", "--wait-ms", "10000");
    assert.match(entries[0]?.text, /at boot/);
  }
  assert.notDeepEqual(user.processes(), []);
  assert.deepEqual([await stops[0]("SIGINT"), await stops[1]("SIGTERM")], [0, 0]);
  assert.deepEqual(user.processes(), []);
  assert.deepEqual(fs.readdirSync(user.temp), []);
  assert.deepEqual((await user.json("status")).hosts, []);
});

test("the browser follows a killed launch out", async (t) => {
  const user = Newcomer.during(t);
  const stop = await user.launch([]);
  await stop("SIGKILL");
  await until("the browser has exited", () => user.processes().length === 0);
});

test("demo proves the shop's fix, whatever the user's settings, and leaves nothing behind", async (t) => {
  const user = Newcomer.during(t);
  Object.assign(user.env, { TABWIRE_HOME: user.home, TABWIRE_DENY: "127.0.0.1" });
  assert.match(
    await user.run("demo"),
    /repro save.*3\. click button "Check out".*repro run.*fail: .*TypeError.*src\/shop\.js:7.*\+ for.*pass: .*repro export.*getByRole/s,
  );
  assert.equal(fs.existsSync(user.home), false);
  assert.deepEqual(fs.readdirSync(user.temp), []);
  assert.deepEqual(user.processes(), []);
});
