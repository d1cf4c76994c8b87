// Moves a cursor along the contour as the recording plays, and seeks to where the contour is clicked.

for (const figure of document.querySelectorAll("figure.recording")) {
  const [audio, plot] = [figure.querySelector("audio"), figure.querySelector("svg")];
  if (!audio || !plot) continue;
  const [start, end] = ["data-start", "data-end"].map((name) => Number(figure.getAttribute(name)));
  const width = Number(plot.dataset.width);

  audio.addEventListener("timeupdate", () => {
    const share = Math.min(1, (audio.currentTime - start) / (end - start));
    plot.querySelector(".cursor")?.setAttribute("transform", `translate(${width * share})`);
  });
  plot.addEventListener("click", (event) => {
    const box = plot.getBoundingClientRect();
    const share = ((event.clientX - box.left) / box.width) * (plot.viewBox.baseVal.width / width);
    audio.currentTime = start + Math.min(1, share) * (end - start);
    audio.play();
  });
}
