// The fault is on purpose: a gift has no price, and the total does not allow for that.
const products = { kettle: { name: "Kettle", price: { cents: 3900 } }, gift: { name: "Gift", price: null } };
const cart = [];

function total() {
  let cents = 0;
  for (const item of cart) cents += item.price.cents;
  return (cents / 100).toFixed(2);
}

function show(text) {
  document.getElementById("status").textContent = text;
}

for (const [id, product] of Object.entries(products)) {
  document.getElementById(id).onclick = () => {
    cart.push(product);
    show(cart.map(({ name }) => name).join(", "));
  };
}
document.getElementById("checkout").onclick = () => show(`Total €${total()}`);
show("Your cart is empty");
