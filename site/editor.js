// Puts Yasgui in place of the plain query form.

const form = /** @type {HTMLFormElement} */ (document.getElementById("editor"));
const shipped = /** @type {HTMLSelectElement} */ (document.getElementById("shipped"));
const chosenQuery = () => shipped.selectedOptions[0].dataset.query ?? "";

// The other completers ask servers elsewhere.
Yasgui.Yasqe.defaults.autocompleters = ["variables"];
Yasgui.Yasqe.defaults.value = chosenQuery();
const table = { dynamicConfig: { compact: true, isEllipsed: false } };

const yasgui = new Yasgui(document.getElementById("yasgui"), {
  requestConfig: { endpoint: form.action, method: "POST" },
  persistenceId: null,
  populateFromUrl: false,
  autofocus: false,
});

Object.assign(yasgui.getTab().getYasr().config.plugins.table, table);
form.querySelectorAll("textarea, button").forEach((control) => control.remove());
shipped.addEventListener("change", () => yasgui.getTab().setQuery(chosenQuery()));
// Tab would otherwise indent, and leave a keyboard no way out of the editor.
yasgui.getTab().getYasqe().addKeyMap({ Tab: false, "Shift-Tab": false });
