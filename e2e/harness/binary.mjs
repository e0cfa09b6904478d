import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const built = new Map();

/** Builds nmhost, under the race detector if TABWIRE_TEST_RACE is set. TABWIRE_TEST_BUILT says that it is current. */
export function binary({ race = Boolean(process.env.TABWIRE_TEST_RACE) } = {}) {
  if (!built.has(race)) {
    const path = join(root, ".cache", race ? "nmhost-race" : "nmhost");
    const env = { ...process.env, CGO_ENABLED: race ? "1" : "0" };
    const args = ["build", "-trimpath", ...(race ? ["-race"] : []), "-o", path, "./nmhost"];
    if (!process.env.TABWIRE_TEST_BUILT) execFileSync("go", args, { cwd: root, env });
    built.set(race, path);
  }
  return built.get(race);
}
