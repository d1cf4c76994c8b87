// Moves a cursor along the contour as the recording plays, and seeks to where the contour is clicked.

for (const figure of document.querySelectorAll("figure.recording")) {
  const [audio, plot] = [figure.querySelector("audio"), figure.querySelector("svg")];
  if (!audio || !plot) continue;
  const length = Number(figure.getAttribute("data-length"));
  const width = Number(plot.dataset.width);

  audio.addEventListener("timeupdate", () => {
    const share = Math.min(1, audio.currentTime / length);
    plot.querySelector(".cursor")?.setAttribute("transform", `translate(${width * share})`);
  });
  plot.addEventListener("click", (event) => {
    const box = plot.getBoundingClientRect();
    const share = ((event.clientX - box.left) / box.width) * (plot.viewBox.baseVal.width / width);
    audio.currentTime = Math.min(1, share) * length;
    audio.play();
  });
}
