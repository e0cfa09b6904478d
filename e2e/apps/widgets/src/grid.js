import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);

const cities = ["Oslo", "Lima", "Cairo", "Perth", "Quito"];
const rowData = Array.from({ length: 200 }, (_, index) => ({
  id: index + 1,
  product: `Product ${index + 1}`,
  city: cities[index % cities.length],
  price: ((index * 73 + 41) % 200) + 1,
}));

const grid = createGrid(document.getElementById("grid"), {
  rowData,
  columnDefs: [
    { field: "id" },
    { field: "product", editable: true },
    { field: "city", filter: true },
    { field: "price" },
  ],
  rowSelection: { mode: "multiRow" },
});

function state() {
  const rows = [];
  grid.forEachNodeAfterFilterAndSort(({ data }) => rows.push(data));
  const sorted = grid.getColumnState().filter(({ sort }) => sort);
  return {
    rows,
    sort: Object.fromEntries(sorted.map(({ colId, sort }) => [colId, sort])),
    selected: grid.getSelectedRows().map(({ id }) => id),
  };
}
window.app = { grid, state };
