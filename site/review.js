// Lets one key press the button that names it in `aria-keyshortcuts`.

document.querySelector("button.play")?.setAttribute("aria-keyshortcuts", "P");

document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toUpperCase())}"]`);
  if (control instanceof HTMLElement) {
    event.preventDefault();
    control.click();
  }
});
