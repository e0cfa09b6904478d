// The fault is on purpose: the teapot has no price.
const products = [
  { name: "Kettle", price: 39 },
  { name: "Teapot", price: null },
  { name: "Mug", price: 8.5 },
];

function row(product) {
  const item = document.createElement("li");
  item.textContent = `${product.name} €${product.price.toFixed(2)}`;
  return item;
}

function render() {
  document.getElementById("shelf").replaceChildren(...products.map(row));
}

console.info("Stocking the shelf with %d products", products.length);
render();
