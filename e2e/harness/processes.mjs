import fs from "node:fs";
import { delimiter, join } from "node:path";

/** Finds a browser: where `variable` says, else by one of its commands, else in its place on macOS. */
export function findProgram(name, variable, commands, onMac) {
  const onPath = commands.flatMap((command) => process.env.PATH.split(delimiter).map((dir) => join(dir, command)));
  const found = [process.env[variable], ...onPath, onMac].find((path) => path && fs.existsSync(path));
  if (!found) throw new Error(`${name} is missing. scripts/test installs it; ${variable} names another.`);
  return found;
}

/** Ends a detached child and all that it started. */
export function killGroup(child) {
  try {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
  } catch {
    // It has just ended by itself.
  }
}
