import { jobs } from "./list.mjs";

const TARGET = 0.5;

const total = (field) => (result, keys) => keys.reduce((sum, key) => sum + result.costs[key][field], 0);
const replies = total("replies");

/** Each is summed over the jobs that both tools can do. A list counts once, as in one conversation. */
const TOTALS = [
  { measure: "Calls", unit: "calls", of: total("calls"), maxRatio: TARGET },
  { measure: "Replies and tool list", unit: "bytes", of: (r, keys) => replies(r, keys) + r.list, maxRatio: TARGET },
  { measure: "Replies and the list with no flags", unit: "bytes", of: (r, keys) => replies(r, keys) + r.defaultList },
  { measure: "Replies alone", unit: "bytes", of: replies },
  { measure: "What the agent writes", unit: "bytes", of: total("written") },
];

/** Holds one tool against each of the others, and then gives every job's figures. */
export function rowsOf(results, ours) {
  const { [ours]: own, ...peers } = results;
  const totals = TOTALS.flatMap(({ measure, of, ...row }) =>
    Object.entries(peers).map(([against, peer]) => {
      const both = Object.keys(jobs).filter((key) => own.costs[key] && peer.costs[key]);
      return {
        ...row,
        measure: `${measure}, ${both.length} jobs`,
        value: of(own, both),
        baseline: of(peer, both),
        against,
      };
    }),
  );
  const each = (figure) => Object.fromEntries(Object.entries(results).map(([name, result]) => [name, figure(result)]));
  const byJob = Object.entries(jobs).map(([key, { title }]) => ({
    measure: title,
    unit: "calls / bytes",
    figures: each(({ costs: { [key]: cost } }) =>
      cost ? `${cost.calls} / ${cost.replies.toLocaleString("en-US")}` : "can't",
    ),
  }));
  return [
    ...totals,
    ...byJob,
    { measure: "Tool list", unit: "bytes", figures: each(({ list }) => list) },
    { measure: "Tool list with no flags", unit: "bytes", figures: each(({ defaultList }) => defaultList) },
  ];
}
