import { useEffect, useState } from "react";

function log() {
  console.log("the cart is open");
}

function crash() {
  throw new Error("the cart broke");
}

async function reject() {
  await Promise.resolve();
  throw new Error("the order was refused");
}

function wrap() {
  try {
    throw new Error("the card has expired");
  } catch (cause) {
    throw new Error("the payment failed", { cause });
  }
}

export default function Shop() {
  const [count, setCount] = useState(0);
  const [note, setNote] = useState("");
  useEffect(() => {
    window.app = { state: () => ({ count, note }) };
  });
  return (
    <main>
      <h1>Shop</h1>
      <button type="button" id="add" onClick={() => setCount(count + 1)}>
        Add
      </button>
      <output>{count} in the cart</output>
      <label>
        Note <input value={note} onChange={(event) => setNote(event.target.value)} />
      </label>
      <button type="button" onClick={log}>
        Log
      </button>
      <button type="button" onClick={crash}>
        Crash
      </button>
      <button type="button" onClick={reject}>
        Reject
      </button>
      <button type="button" onClick={wrap}>
        Wrap
      </button>
    </main>
  );
}
