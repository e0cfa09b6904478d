/** A page whose every message, text and request carries its `mark`: its tab's name, then one for the document. */
export function pageOf({ name, colour }, script = "") {
  return `<title>${name}</title><body style="background: #${colour}">
<h1 id=heading></h1>
<button id=press onclick="onPress()">Press</button>
<button id=enter onclick="pass('act').then(() => heading.append(' passed'))">Enter</button>
<script src="/${name}/press.js"></script>
<script>
  const mark = "${name}" + Math.random().toString(36).slice(2) + ".";
  let said = 0;
  const say = (text, level = "log") => { said++; console[level](mark + " " + text) };
  const pass = (who) => fetch("/${name}/gate?" + who, { method: "POST" }).then(() => say("passed"));
  heading.textContent = heading.title = mark;
  say("boot");
  fetch("/${name}/data").then((response) => response.text());
  ${script}
</script>`;
}

/** In a file of its own, so that a probe can name its second line. */
export const PRESS_SCRIPT = `function onPress() {
  say("pressed");
}`;
