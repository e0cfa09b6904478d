import { attempt, tasks } from "../../e2e/fixtures/tasks.mjs";
import { Site, User } from "../../e2e/harness/index.mjs";

const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith("TABWIRE_LLM_")));
if (!env.TABWIRE_LLM_BASE_URL || !env.TABWIRE_LLM_MODEL) {
  console.error("Set TABWIRE_LLM_BASE_URL, TABWIRE_LLM_MODEL and, if the server wants one, TABWIRE_LLM_API_KEY.");
  process.exit(2);
}

const user = new User({ race: false });
const site = await Site.start();
try {
  const host = await user.startBrowser();
  let passes = 0;
  console.log("| Task | Passed | Ending | Steps | Tokens in | Tokens out | Seconds |\n|---|---|---|---|---|---|---|");
  for (const [name, task] of Object.entries(tasks)) {
    const { passed, ending, steps, usage, seconds } = await attempt({ user, host, site }, task, env);
    passes += Number(passed);
    const cells = [
      name,
      passed ? "yes" : "no",
      ending,
      steps.length,
      usage.inputTokens,
      usage.outputTokens,
      seconds.toFixed(1),
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
  console.log(`\n${env.TABWIRE_LLM_MODEL} passed ${passes} of ${Object.keys(tasks).length}.`);
} finally {
  site.stop();
  await user.stop();
}
