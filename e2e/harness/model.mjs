import { Site } from "./site.mjs";

/** A prompt, as a model would read it. */
class Prompt {
  constructor(request, body) {
    this.key = request.headers.authorization;
    this.body = body;
    [this.system, this.text] = body.messages.map(({ content }) => content);
    this.step = Number(/This is step (\d+)/.exec(this.text)[1]);
    this.page = this.section("Page");
  }

  /** The text under one of the prompt's own headings. The page, whose headings look the same, comes last. */
  section(name) {
    const rest = `\n${this.text}`.split(`\n# ${name}\n`).slice(1).join("");
    return name === "Page" ? rest : rest.split("\n\n# ")[0];
  }

  /** The index of the first control whose line matches. */
  index(pattern) {
    const control = [...this.page.matchAll(/\[(\d+)\] ([^[\n]*)/g)].find(([, , line]) => pattern.test(line));
    if (!control) throw new Error(`the prompt has no control like ${pattern}:\n${this.page}`);
    return Number(control[1]);
  }
}

/**
 * A scripted OpenAI-compatible server. `script(prompt)` returns an action such as `{wait: {seconds: 1}}`,
 * or `{content}` for a reply in prose, or `{status, error}`. It may take its time.
 */
export class Model {
  prompts = [];
  /** How many requests were given up by their client. */
  abandoned = 0;
  script = () => done();

  static async start() {
    const model = new Model();
    model.site = await Site.start();
    model.baseUrl = model.site.url("/v1", "127.0.0.1");
    model.site.route("/v1/chat/completions", (request, response) => model.#answer(request, response));
    return model;
  }

  /** Starts one and stores it in a user's settings. */
  static async startFor(user) {
    const model = await Model.start();
    await user.run("config", "set", "llm.base_url", model.baseUrl);
    await user.run("config", "set", "llm.model", "scripted");
    await user.run("config", "set", "llm.api_key", "stored-key");
    return model;
  }

  play(script) {
    Object.assign(this, { script, prompts: [], abandoned: 0 });
  }

  async #answer(request, response) {
    response.on("close", () => response.writableEnded || this.abandoned++);
    const prompt = new Prompt(request, JSON.parse(Buffer.concat(await request.toArray())));
    this.prompts.push(prompt);
    const { status = 200, error, content, memory = "", ...action } = await this.#decide(prompt);
    const goal = `Do ${Object.keys(action)}`;
    const output = { evaluation_previous_goal: prompt.step > 1 ? "It worked" : "", memory, next_goal: goal, action };
    const call = { type: "function", function: { name: "AgentOutput", arguments: JSON.stringify(output) } };
    const message = content === undefined ? { tool_calls: [call] } : { content };
    const usage = { prompt_tokens: 100, completion_tokens: 10 };
    response.writeHead(status, { "content-type": "application/json" });
    response.end(JSON.stringify(error ? { error: { message: error } } : { choices: [{ message }], usage }));
  }

  /** A script that throws ends the task with its message, as an error that is not retried. */
  async #decide(prompt) {
    try {
      return await this.script(prompt);
    } catch (thrown) {
      return { status: 418, error: thrown.message };
    }
  }

  stop() {
    this.site.stop();
  }
}

/** The action that ends a task well. */
export const done = (text = "ok") => ({ done: { text, success: true } });

/** A script that thinks for ever. */
export const never = () => new Promise(() => {});

/** A script that gives one function per step, and then thinks for ever. */
export function inTurn(...steps) {
  return (prompt) => steps[prompt.step - 1]?.(prompt) ?? never();
}

/** Holds a script back until the test calls `resolve`. */
export function gate() {
  const held = {};
  held.promise = new Promise((resolve) => Object.assign(held, { resolve }));
  return held;
}
