export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** BENCH_SHARE=0.1 takes a tenth of the samples, for a quick look. */
export const rounds = (count) => ({ rounds: Math.ceil(count * Number(process.env.BENCH_SHARE ?? 1)) });

/** Makes a sampler that gives the milliseconds that `run` takes. `check` judges its answer, off the clock. */
export function timed(run, check) {
  return async (round) => {
    const start = performance.now();
    const answer = await run(round);
    const elapsed = performance.now() - start;
    await check(answer, round);
    return elapsed;
  };
}

/**
 * Takes one number from each sampler per round, and gives each sampler's median under its name. The order
 * rotates, so that neither a busy moment nor going first favours one of them.
 */
export async function interleave(samplers, { rounds, warmup = Math.ceil(rounds / 10) }) {
  const names = Object.keys(samplers);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < warmup + rounds; round++) {
    for (let i = 0; i < names.length; i++) {
      const name = names[(round + i) % names.length];
      const sample = await samplers[name](round);
      if (!Number.isFinite(sample)) throw new Error(`${name} gave ${sample}, not a number`);
      if (round >= warmup) samples[name].push(sample);
    }
  }
  return Object.fromEntries(names.map((name) => [name, median(samples[name])]));
}
