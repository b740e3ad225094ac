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
const SCROLLERS = "pre, .table-box, div.math > mjx-container, span.math.wide";
function fitWideContent() {
  const formulas = all(":is(p, dt, dd) span.math:has(mjx-math)").filter((f) => !f.closest("table"));
  const wide = formulas.map(
    (f) => f.querySelector("mjx-math").offsetWidth > f.closest("p, dt, dd").clientWidth - 12,
  );
  formulas.forEach((formula, i) => formula.classList.toggle("wide", wide[i]));
  for (const [box, scrolls] of all(SCROLLERS).map((box) => [box, box.scrollWidth > box.clientWidth]))
    if (scrolls) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
}
let fitting;
new ResizeObserver(() => {
  cancelAnimationFrame(fitting);
  fitting = requestAnimationFrame(fitWideContent);
}).observe(document.querySelector("article"));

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
