// Puts the page together.

import { cases } from "./data.js";
import { element } from "./dom.js";
import { followAddress, listPanel } from "./list.js";
import {
  agreementPanel,
  causesPanel,
  changesPanel,
  coveragePanel,
  heading,
  implementationsPanel,
  matrixPanel,
  troublesPanel,
  warningsPanel,
} from "./overview.js";

const aside = element("div", causesPanel(), agreementPanel());
const page = element(
  "main",
  heading(),
  troublesPanel(),
  warningsPanel(),
  cases.length > 0 && [
    changesPanel(),
    element("div.columns", matrixPanel(), aside),
  ],
  listPanel(),
  coveragePanel(),
  implementationsPanel(),
);
document.querySelector("main").replaceWith(page);

followAddress();
addEventListener("hashchange", followAddress);
// A link to the present address changes nothing, but should still lead to the list.
addEventListener("click", (event) => {
  if (event.target.closest("a")?.href === location.href) followAddress();
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input")) {
    event.preventDefault();
    document.querySelector("input").focus();
  }
});
