// The pages that several benchmarks read.

const repeat = (count, markup) => Array.from({ length: count }, (_, i) => markup(i)).join("");

/** With its button, the form has 20 controls. */
export const FIELDS = 19;

export const FORM = `<title>Form</title><script>saves = 0</script>
  ${repeat(FIELDS, (i) => `<div><label>Field ${i} <input value="value ${i}"></label></div>`)}
  <button id=save onclick="out.textContent = 'Saved ' + ++saves + ' times'; console.log('save ' + saves + ' done')">Save</button>
  <p id=out></p>`;

export function tableOf(rows) {
  const row = (i) => `<tr><td>n${i}<td><a href="/items/${i}">Item ${i}</a><td><button>Delete</button>`;
  return `<title>Table</title><table>${repeat(rows, row)}</table>`;
}
