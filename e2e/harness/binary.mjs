import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const built = new Map();

/** Builds nmhost. Tests run it under the race detector; benchmarks don't. */
export function binary({ race = true } = {}) {
  if (!built.has(race)) {
    const path = join(root, ".cache", race ? "nmhost-race" : "nmhost");
    const env = { ...process.env, CGO_ENABLED: race ? "1" : "0" };
    execFileSync("go", ["build", "-trimpath", ...(race ? ["-race"] : []), "-o", path, "./nmhost"], { cwd: root, env });
    built.set(race, path);
  }
  return built.get(race);
}
