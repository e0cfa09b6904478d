// Takes planted bugs the whole way round on the real apps. BUGS=login,drag chooses some, and VERBOSE=1 shows each command.
import assert from "node:assert/strict";
import next from "../e2e/fixtures/bugs/next.mjs";
import { Project } from "../e2e/fixtures/bugs/project.mjs";
import vite from "../e2e/fixtures/bugs/vite.mjs";

export default async function ({ user, host }) {
  const known = [...vite.bugs, ...next.bugs].map(({ name }) => name);
  const names = process.env.BUGS?.split(",") ?? known;
  for (const name of names) assert.ok(known.includes(name), `There is no bug "${name}". There are: ${known}`);
  const rows = [];
  for (const planted of [vite, next]) {
    const bugs = planted.bugs.filter(({ name }) => names.includes(name));
    if (bugs.length === 0) continue;
    const project = await new Project({ user, host }, planted, process.env.VERBOSE && console.error).start();
    const faults = await project.round(bugs).finally(() => project.stop());
    for (const { name, kind } of bugs) {
      const stages = Object.keys(faults[name]);
      const measure = `${kind} (\`${name}\`, ${planted.app})${stages.length > 0 ? `: ${stages.join(", ")}` : ""}`;
      rows.push({ measure, value: stages.length, unit: "stages wrong", max: 0 });
    }
  }
  return rows;
}
