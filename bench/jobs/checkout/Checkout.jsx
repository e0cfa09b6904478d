import { useEffect, useState } from "react";

async function post(path, data) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(data) });
  const answer = await response.json();
  if (!response.ok) throw new Error(`status ${response.status}`);
  return answer;
}

function shippingFor(items) {
  const grams = items.reduce((sum, item) => sum + item.grams, 0);
  return grams > 2000 ? 9 : 4;
}

function totalOf(cart, wrapped) {
  const goods = cart.items.reduce((sum, item) => sum + item.price, 0);
  return goods + (wrapped ? cart.extras.wrap : 0);
}

export default function Checkout() {
  const [cart, setCart] = useState();
  const [wrapped, setWrapped] = useState(false);
  const [message, setMessage] = useState("");
  useEffect(() => {
    fetch("/api/cart").then(async (response) => setCart(await response.json()));
  }, []);
  useEffect(() => {
    if (cart) window.app = { state: () => ({ message }) };
  });
  if (!cart) return <p>Loading</p>;

  const order = (event) => {
    event.preventDefault();
    post("/api/orders", Object.fromEntries(new FormData(event.target))).then(
      ({ number }) => setMessage(`Thank you. Your order is ${number}.`),
      () => setMessage("We could not take your order."),
    );
  };
  const redeem = () => post("/api/points", { cart: cart.id }).catch(() => setMessage("Something went wrong."));
  return (
    <main>
      <h1>Checkout</h1>
      <table>
        <tbody>
          {cart.items.map(({ name, price }) => (
            <tr key={name}>
              <td>{name}</td>
              <td>{price} EUR</td>
            </tr>
          ))}
        </tbody>
      </table>
      <form onSubmit={order}>
        <label>
          Name <input name="name" />
        </label>
        <label>
          Email <input name="email" type="email" />
        </label>
        <label>
          City <input name="city" />
        </label>
        <label>
          <input name="wrap" type="checkbox" onChange={(event) => setWrapped(event.target.checked)} /> Gift wrap
        </label>
        <button type="button" onClick={redeem}>
          Redeem points
        </button>
        <button type="button" onClick={() => setMessage(`Shipping: ${shippingFor(cart.items)} EUR`)}>
          Show shipping
        </button>
        <button type="button" onClick={() => setMessage(`Total: ${totalOf(cart, wrapped)} EUR`)}>
          Show total
        </button>
        <button type="submit">Place order</button>
      </form>
      <p role="status">{message}</p>
    </main>
  );
}
