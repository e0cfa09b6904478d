export default async function Orders() {
  const orders = await Promise.resolve(null);
  if (!orders) throw new Error("the orders are gone");
  return <p>{orders.length} orders</p>;
}
