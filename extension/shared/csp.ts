/** Whether compiling a string would violate any of these policies, given as in a header. */
export function forbidsEval(header: string): boolean {
  return header
    .toLowerCase()
    .split(",")
    .some((policy) => {
      const directives = policy.split(";").map((directive) => words(directive));
      const named = (name: string) => directives.find((directive) => directive[0] === name);
      const scripts = named("script-src") ?? named("default-src");
      return (
        named("require-trusted-types-for") !== undefined ||
        (scripts !== undefined && !scripts.includes("'unsafe-eval'"))
      );
    });
}

// Without a regular expression, which in a page would overwrite RegExp.$1 and its kin.
function words(text: string): string[] {
  const spaced = text.replaceAll("\t", " ").replaceAll("\n", " ").replaceAll("\r", " ");
  return spaced.split(" ").filter((word) => word !== "");
}
