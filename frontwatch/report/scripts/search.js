// Search over the page's own text: each [data-find] element, inside the [data-place] that a result leads to.

const MOST_RESULTS = 30;
const searchBox = document.getElementById("search");
const results = document.getElementById("results");
let index;

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function buildIndex() {
  const entries = [...document.querySelectorAll("[data-find]")].map((element) => {
    const text = element.textContent.trim().replace(/\s+/g, " ");
    return { element, text, folded: fold(text), kind: element.dataset.find, place: element.closest("[data-place]") };
  });
  // Names are short, so they come before the titles that merely hold the words.
  return d3.sort(entries, (entry) => !["Front", "Emerging area"].includes(entry.kind), (entry) => entry.kind === "Paper");
}

function search() {
  const words = fold(searchBox.value).split(/\s+/).filter(Boolean);
  results.hidden = !words.length;
  if (results.hidden) return;
  index ??= buildIndex();
  const found = index.filter((entry) => words.every((word) => entry.folded.includes(word)));
  results.querySelector("p").textContent =
    found.length > MOST_RESULTS ? `The first ${MOST_RESULTS} of ${found.length} matches` : `${found.length || "No"} ${found.length === 1 ? "match" : "matches"} in this report`;
  const links = d3
    .select(results.querySelector("ul"))
    .html(null)
    .selectAll("li")
    .data(found.slice(0, MOST_RESULTS))
    .join("li")
    .append("a")
    .attr("href", (entry) => `#${entry.place.id}`)
    .on("click", (_, entry) => entry.element.closest("details")?.setAttribute("open", ""));
  links.append("span").text((entry) => entry.text);
  links.append("small").text((entry) => `${entry.kind} · ${entry.place.dataset.place}`);
}

function moveThroughResults(event) {
  const stops = [searchBox, ...results.querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) stops[stops.indexOf(document.activeElement) + step]?.focus();
  else if (event.key === "Enter" && event.target === searchBox && !results.hidden) stops[1]?.click();
  else if (event.key === "Escape") {
    searchBox.focus();
    results.hidden = true;
  } else return;
  event.preventDefault();
}

searchBox.addEventListener("input", search);
searchBox.addEventListener("focus", search);
searchBox.parentElement.addEventListener("keydown", moveThroughResults);
addEventListener("click", (event) => (results.hidden ||= event.target !== searchBox));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === searchBox) return;
  event.preventDefault();
  searchBox.focus();
});
