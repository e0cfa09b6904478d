"use client";

import { use } from "react";

export default function Mismatch({ searchParams }) {
  const [kind] = Object.keys(use(searchParams));
  const side = typeof window === "undefined" ? "server" : "browser";
  return (
    <main>
      <p>First</p>
      {kind === "text" && <p>{side}</p>}
      {kind === "attribute" && <p className={side}>Styled</p>}
      {kind === "element" && side === "browser" && <b>Only here</b>}
      {kind === "nesting" && (
        <p>
          <div>Misplaced</div>
        </p>
      )}
      <p>Last</p>
    </main>
  );
}
