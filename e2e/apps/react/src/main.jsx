import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import Shop from "./Shop.jsx";

createRoot(document.getElementById("app")).render(
  <StrictMode>
    <Shop />
  </StrictMode>,
);
