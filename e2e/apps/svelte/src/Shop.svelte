<script>
import { onMount } from "svelte";

let count = $state(0);
let note = $state("");
onMount(() => {
  window.app = { state: () => ({ count, note }) };
});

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
</script>

<main>
  <h1>Shop</h1>
  <button type="button" id="add" onclick={() => count++}>Add</button>
  <output>{count} in the cart</output>
  <label>Note <input bind:value={note} /></label>
  <button type="button" onclick={log}>Log</button>
  <button type="button" onclick={crash}>Crash</button>
  <button type="button" onclick={reject}>Reject</button>
  <button type="button" onclick={wrap}>Wrap</button>
</main>
