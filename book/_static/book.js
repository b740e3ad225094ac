// Conveniences for the reader. But for its formulas, a page reads without them.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];

// The colour scheme follows the system's until the reader chooses the other one.
const scheme = document.querySelector(".scheme");
scheme.hidden = false;
scheme.addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  dataset.theme = dataset.theme === other ? "" : other;
  localStorage.setItem("theme", dataset.theme);
});

// A link to a solution, or to something inside one, unfolds it.
function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  for (let fold = target; (fold = fold?.closest("details")); fold = fold.parentElement)
    fold.open = true;
  return target;
}
addEventListener("hashchange", () => revealTarget()?.scrollIntoView());
revealTarget();

// The contents show where the reader is, and on a phone close when a section is chosen.
const contents = document.getElementById("site-contents");
const sections = all(".sections a");
const current = contents.querySelector("[aria-current]");
if (current) contents.scrollTop = current.offsetTop - contents.clientHeight / 3;
for (const link of sections) link.addEventListener("click", () => contents.togglePopover(false));
const reading = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes)
      sections.find((link) => link.hash === `#${target.id}`).classList.toggle("here", isIntersecting);
  },
  { rootMargin: "-25% 0px -75% 0px" },
);
for (const link of sections) reading.observe(document.getElementById(link.hash.slice(1)));

// Code has a button that copies it, where the browser allows one.
for (const code of navigator.clipboard ? all(":not(.output) > .highlight > pre") : []) {
  const button = Object.assign(document.createElement("button"), { className: "copy" });
  button.textContent = "Copy";
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  code.after(button);
}

// Whatever is too wide for the page scrolls in its own box, which the keyboard must then reach.
// Each step measures everything before it changes anything, to spare the browser many layouts.
const overflows = (box) => box.scrollWidth > box.clientWidth;
const outgrowsItsLine = (formula) =>
  formula.offsetWidth > (formula.closest("p, dt, dd")?.clientWidth || Infinity) - 12;
let fittedWidth;
function fitWideContent() {
  if (fittedWidth !== innerWidth)
    for (const formula of all(".tight, .wide")) formula.classList.remove("tight", "wide");
  fittedWidth = innerWidth;
  const inline = all("span.math:not(table *) > mjx-container").filter(outgrowsItsLine);
  const displayed = all("div.math > mjx-container").filter(overflows);
  for (const formula of inline) formula.parentElement.classList.add("wide");
  for (const formula of displayed) formula.parentElement.classList.add("tight");
  const boxes = all("pre, .table-box, div.math > mjx-container");
  const scrolling = new Set(boxes.filter(overflows));
  for (const box of boxes)
    if (scrolling.has(box)) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
}
const afterLayout = () => requestAnimationFrame(fitWideContent);
new ResizeObserver(afterLayout).observe(document.querySelector("article"));

// A browser would break the line between a formula and the comma after it.
for (const formula of all("span.math")) {
  const after = formula.nextSibling;
  const attached = after?.nodeType === Node.TEXT_NODE && after.data.match(/^[^\s-]+/);
  if (attached) {
    after.splitText(attached[0].length);
    const unit = Object.assign(document.createElement("span"), { className: "unbroken" });
    formula.before(unit);
    unit.append(formula, after);
  }
}

// MathJax reads this when it starts. Without "noundefined", an unknown command is an error.
window.MathJax = {
  loader: { load: ["input/tex", "output/chtml", "a11y/assistive-mml"] },
  tex: { packages: { "[-]": ["noundefined"] } },
  chtml: { matchFontHeight: false, scale: 1.08 },
  startup: {
    elements: ["span.math", "div.math"],
    async pageReady() {
      await MathJax.startup.defaultPageReady();
      if (performance.getEntriesByType("navigation")[0].type === "navigate")
        revealTarget()?.scrollIntoView(); // typesetting has moved it
    },
  },
};
