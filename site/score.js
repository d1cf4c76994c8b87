// Draws each melody with abcjs, marks patterns in it, and plays it with the browser's own oscillators.

/** @typedef {{ onset: number, length: number, pitch: number, heads: number[] }} Note */
/** @typedef {{ startChar: number, endChar: number, abselem?: { elemset: Element[] } }} Drawn */

const SECONDS_PER_QUARTER = 0.55;

/** Stops whatever is playing. */
let silence = () => {};

/**
 * Draws a figure's ABC, and returns the SVG elements of each note.
 * @param {Element} source
 * @param {Note[]} notes
 * @returns {Element[][]}
 */
function draw(source, notes) {
  const paper = document.createElement("div");
  source.replaceWith(paper);
  const [tune] = ABCJS.renderAbc(paper, source.textContent ?? "", {
    responsive: "resize",
    staffwidth: Math.max(260, paper.clientWidth / 1.15),
    wrap: { minSpacing: 1.5, maxSpacing: 2.7, preferredMeasuresPerLine: 8 },
    paddingtop: 0,
    paddingleft: 0,
    paddingright: 0,
    selectTypes: false,
    ariaLabel: "Staff notation",
  });
  const items = /** @type {Drawn[]} */ (tune.lines.flatMap((line) => line.staff?.[0]?.voices?.[0] ?? []));
  const symbols = items.filter((item) => "pitches" in item);
  /** @param {number} end */
  const drawn = (end) => symbols.find((item) => item.startChar < end && end <= item.endChar)?.abselem?.elemset ?? [];
  return notes.map((note) => note.heads.flatMap(drawn));
}

/**
 * @param {Element[][]} heads
 * @param {string} className
 * @param {number[]} chosen
 */
function colour(heads, className, chosen) {
  heads.forEach((elements, index) => elements.forEach((head) => head.classList.toggle(className, chosen.includes(index))));
}

/**
 * @param {AudioContext} audio
 * @param {Note} note
 */
function sound(audio, note) {
  const start = 0.1 + note.onset * SECONDS_PER_QUARTER;
  const end = start + note.length * SECONDS_PER_QUARTER;
  const voice = new OscillatorNode(audio, { type: "triangle", frequency: 440 * 2 ** ((note.pitch - 69) / 12) });
  const level = new GainNode(audio, { gain: 0 });
  level.gain.setTargetAtTime(0.3, start, 0.01);
  level.gain.setTargetAtTime(0, Math.max(start + 0.02, end - 0.05), 0.015);
  voice.connect(level).connect(audio.destination);
  voice.start(start);
  voice.stop(end + 0.1);
}

/**
 * @param {HTMLButtonElement} button
 * @param {Note[]} notes
 * @param {Element[][]} heads
 */
function play(button, notes, heads) {
  const audio = new AudioContext();
  notes.forEach((note) => sound(audio, note));
  const follow = setInterval(() => {
    const now = (audio.currentTime - 0.1) / SECONDS_PER_QUARTER;
    const current = notes.findIndex((note) => now < note.onset + note.length);
    colour(heads, "sounding", [current]);
    if (current < 0) silence();
  }, 40);
  button.textContent = "Stop";
  silence = () => {
    clearInterval(follow);
    audio.close();
    colour(heads, "sounding", []);
    button.textContent = "Play";
    silence = () => {};
  };
}

document.querySelectorAll("figure.score").forEach((figure, index) => {
  const [source, button] = [figure.querySelector(".abc"), figure.querySelector("button")];
  if (!source || !button) return;
  /** @type {Note[]} */
  const notes = JSON.parse(figure.getAttribute("data-notes") ?? "[]");
  const heads = draw(source, notes);
  colour(heads, "marked", JSON.parse(figure.getAttribute("data-marked") ?? "[]"));

  button.hidden = false;
  button.addEventListener("click", () => {
    const wasPlaying = button.textContent === "Stop";
    silence();
    if (!wasPlaying) play(button, notes, heads);
  });

  const markers = index === 0 ? [...document.querySelectorAll("[data-mark]")] : [];
  for (const marker of markers) {
    marker.addEventListener("click", () => {
      markers.forEach((other) => other.setAttribute("aria-pressed", String(other === marker)));
      colour(heads, "marked", JSON.parse(marker.getAttribute("data-mark") ?? "[]"));
    });
  }
});
