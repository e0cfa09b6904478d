"use server";

export async function checkOut() {
  throw new Error("the till is closed");
}
