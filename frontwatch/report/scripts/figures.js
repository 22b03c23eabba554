// Drawing each <figure data-kind> from the JSON inside it once it is on show, and saving it as SVG.

const KINDS = { yearBars, lines, calibration, timeline, topicNetwork, frontMap, evolution };
const figures = document.querySelectorAll("figure[data-kind]");
// What the reader has chosen. The evolution diagram depends on it.
const view = { chosen: document.querySelector(".front:not([hidden])")?.id, everyRow: false };

function draw(figure) {
  const width = figure.clientWidth;
  if (!width) return;
  const data = JSON.parse(figure.querySelector("script").textContent);
  const svg = KINDS[figure.dataset.kind](data, width, view);
  svg.setAttribute("role", svg.querySelector("a[href]") ? "group" : "img");
  svg.setAttribute("aria-label", figure.dataset.name);
  figure.querySelector(".plot").replaceChildren(svg);
  figure.dataset.width = width;
}

function save(figure) {
  const svg = figure.querySelector(".plot svg").cloneNode(true);
  svg.style.background = "white";
  for (const link of svg.querySelectorAll("a")) link.removeAttribute("href");
  const file = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  const download = document.createElement("a");
  download.href = URL.createObjectURL(file);
  download.download = `${figure.dataset.name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80)}.svg`;
  download.click();
}

// Drawing changes a figure's height, so it waits for the next frame, where the observer allows that.
const resizes = new ResizeObserver((entries) =>
  requestAnimationFrame(() => {
    for (const { target } of entries) if (target.clientWidth !== +target.dataset.width) draw(target);
  }),
);
for (const figure of figures) {
  resizes.observe(figure);
  figure.querySelector(".save").addEventListener("click", () => save(figure));
}

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("details:not([open])")];
  for (const details of openedForPrint) details.open = true;
  for (const figure of figures) draw(figure);
});
addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
});
