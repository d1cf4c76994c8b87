// Draws coasts and borders behind the points of a map. The path is in degrees; its transform projects it.

/** @param {number[][]} ring */
function outline(ring) {
  // A ring that crosses the date line would otherwise be drawn across the whole map.
  const crosses = ring.some(([x], index) => index > 0 && Math.abs(x - ring[index - 1][0]) > 180);
  return `M${ring.map(([x, y]) => [crosses && x < 0 ? x + 360 : x, y]).join("L")}Z`;
}

for (const map of document.querySelectorAll("svg[data-atlas]")) {
  const atlas = await (await fetch(map.getAttribute("data-atlas") ?? "")).json();
  /** @type {import("topojson-specification").GeometryCollection} */
  const countries = atlas.objects.countries;
  const rings = topojson.feature(atlas, countries).features.flatMap(({ geometry }) => {
    if (geometry.type === "MultiPolygon") return geometry.coordinates.flat();
    return geometry.type === "Polygon" ? geometry.coordinates : [];
  });
  map.querySelector(".land")?.setAttribute("d", rings.map(outline).join(""));
  map.classList.add("drawn");
}
