<template>
  <main>
    <h1>Shop</h1>
    <button type="button" id="add" @click="count++">Add</button>
    <output>{{ count }} in the cart</output>
    <label>Note <input v-model="note" /></label>
    <button type="button" @click="log">Log</button>
    <button type="button" @click="crash">Crash</button>
    <button type="button" @click="reject">Reject</button>
    <button type="button" @click="wrap">Wrap</button>
  </main>
</template>

<script setup>
import { onMounted, ref } from "vue";

const count = ref(0);
const note = ref("");
onMounted(() => {
  window.app = { state: () => ({ count: count.value, note: note.value }) };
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
