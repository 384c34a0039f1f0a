// Streamlit adds a history entry for every change of the address, also when a page only fills in
// its defaults. Here one action makes one entry, and what follows from it amends that entry.
if (!Object.hasOwn(history, "pushState")) {
  let hasActed = false;
  for (const action of ["pointerdown", "click", "keydown", "drop"]) {
    addEventListener(action, () => (hasActed = true), true);
  }
  addEventListener("popstate", () => (hasActed = false));
  history.pushState = (...entry) => {
    History.prototype[hasActed ? "pushState" : "replaceState"].apply(history, entry);
    hasActed = false;
  };
}
