"use client";

export default function Clock() {
  const side = typeof window === "undefined" ? "server" : "browser";
  return <p>Rendered in the {side}</p>;
}
