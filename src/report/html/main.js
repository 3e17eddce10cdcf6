// Puts the page together.

import { cases } from "./data.js";
import { element } from "./dom.js";
import { followAddress, goToCases, listPanel, rememberPlace } from "./list.js";
import {
  agreementPanel,
  causesPanel,
  changesPanel,
  coveragePanel,
  heading,
  implementationsPanel,
  knownPanel,
  matrixPanel,
  troublesPanel,
  unsupportedPanel,
  warningsPanel,
} from "./overview.js";

const aside = element("div", causesPanel(), agreementPanel());
const page = element(
  "main",
  element("button.skip", { onclick: goToCases }, "Skip to the cases"),
  heading(),
  troublesPanel(),
  warningsPanel(),
  cases.length > 0 && [
    changesPanel(),
    element("div.columns", matrixPanel(), aside),
  ],
  listPanel(),
  knownPanel(),
  unsupportedPanel(),
  coveragePanel(),
  implementationsPanel(),
);
document.querySelector("main").replaceWith(page);

followAddress(history.state);
addEventListener("hashchange", () => followAddress(history.state));
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  // A link to the present address changes nothing, but should still lead to the list.
  if (link?.href === location.href) followAddress();
  else if (link) rememberPlace();
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input")) {
    event.preventDefault();
    document.querySelector("input").focus();
  }
});
