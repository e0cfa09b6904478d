export default function About() {
  console.log("the server renders About");
  return <h1>About</h1>;
}
