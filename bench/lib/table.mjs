function figure(number) {
  if (typeof number === "string") return number;
  return (number < 1000 ? Number(number.toPrecision(3)) : Math.round(number)).toLocaleString("en-US");
}

function target({ value, unit, baseline, maxRatio, max }) {
  if (maxRatio !== undefined) return { text: `≤ ${maxRatio}×`, met: value / baseline <= maxRatio };
  if (max !== undefined) return { text: `≤ ${figure(max)} ${unit}`, met: value <= max };
  return undefined;
}

export const missed = (row) => target(row)?.met === false;

function cells(row) {
  const { measure, value, unit, baseline, against } = row;
  const goal = target(row);
  const compared = baseline === undefined ? ["", ""] : [`${figure(baseline)} ${unit}`, `${figure(value / baseline)}×`];
  if (against) compared[0] += ` (${against})`;
  return [
    measure,
    `${figure(value)} ${unit}`,
    ...compared,
    goal?.text ?? "",
    goal ? (goal.met ? "yes" : "**no**") : "",
  ];
}

function markdown(head, lines) {
  return [head, head.map(() => "---"), ...lines].map((line) => `| ${line.join(" | ")} |`).join("\n");
}

function sideBySide(rows) {
  const names = [...new Set(rows.flatMap(({ figures }) => Object.keys(figures)))];
  const line = ({ measure, unit, figures }) => [
    `${measure} (${unit})`,
    ...names.map((name) => (name in figures ? figure(figures[name]) : "")),
  ];
  return markdown(["Measure", ...names], rows.map(line));
}

/** Writes rows as a Markdown table, and those that have `figures` as a second one. */
export function table(rows) {
  const valued = rows.filter((row) => "value" in row);
  const main = markdown(["Measure", "Value", "Baseline", "Ratio", "Target", "Met"], valued.map(cells));
  const compared = rows.filter(({ figures }) => figures);
  return compared.length > 0 ? `${main}\n\n${sideBySide(compared)}` : main;
}
