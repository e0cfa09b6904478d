import assert from "node:assert/strict";
import { transformSync } from "esbuild";
import { until } from "../e2e/harness/wait.mjs";
import { interleave, timed } from "./lib/measure.mjs";

const FILLERS = 10_000;
const FLOOD = 5000;

/** A minified script, with a map of about a megabyte or without one. */
function serve(site, name, withMap) {
  const source = [
    `window.boom = () => { throw new Error("boom") };`,
    `window.flood = () => { for (let i = 0; i < ${FLOOD}; i++) console.log("line", i) };`,
    ...Array.from({ length: FILLERS }, (_, i) => `window.f${i} = (first, second) => first * ${i} + second;`),
  ].join("\n");
  const { code, map } = transformSync(source, { minify: true, sourcemap: true, sourcefile: "src/app.js" });
  site.file(`/${name}.js.map`, "application/json", map);
  const text = withMap ? `${code}//# sourceMappingURL=${name}.js.map` : code;
  return site.page(
    `<script src="${site.file(`/${name}.js`, "text/javascript", text, { headers: { etag: '"1"' } })}"></script>`,
  );
}

export default async function ({ host, site }) {
  const mapped = await host.open(serve(site, "mapped", true));
  const plain = await host.open(serve(site, "plain", false));
  const compare = (sampler, rounds) =>
    interleave({ ours: sampler(mapped, /^src\/app\.js$/), raw: sampler(plain, /plain\.js$/) }, { rounds });

  const first = await compare(
    (tab, url) => async () => {
      await tab.leave("location.reload()");
      return timed(
        () => tab.fails("eval_error", "eval", { code: "boom()" }),
        ({ message }) => assert.match(/(\S+):1:\d+/.exec(message)[1], url),
      )();
    },
    10,
  );
  await until("the map is loaded", async () =>
    /src\/app/.test((await mapped.fails("eval_error", "eval", { code: "boom()" })).message),
  );
  const fromSource = (url) => (entries) => assert.match(entries.at(-1).source.url, url);
  const flood = await compare(
    (tab, url) =>
      timed(async () => (await tab.call("eval", { code: "flood()", timeoutMs: 20_000 })).logs, fromSource(url)),
    10,
  );
  const read = await compare((tab, url) => timed(() => tab.entries({ limit: 100 }), fromSource(url)), 200);

  const row = (measure, { ours, raw }, target) => ({
    measure,
    value: ours,
    unit: "ms",
    baseline: raw,
    against: "no map",
    ...target,
  });
  return [
    row("A document's first error, with a 1 MB map to load", first, { max: 1000 }),
    row(`Logging ${FLOOD} mapped lines`, flood, { maxRatio: 1.25 }),
    row("Reading 100 mapped entries", read, { maxRatio: 1.25 }),
  ];
}
