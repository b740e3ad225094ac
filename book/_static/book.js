// Conveniences for the reader. A page reads without them.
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

// Code wraps. Each line gets a box, so that its continuation can hang under its own indentation.
const CODE = ":not(.output) > .highlight > pre";
function hangLines(blocks) {
  for (const code of blocks) {
    const texts = code.textContent.split("\n");
    const boxed = (line, i) => {
      const kind = /\S{30}/.test(texts[i]) ? "line dense" : "line";
      return `<span class="${kind}" style="--indent: ${texts[i].search(/\S/)}ch">${line}</span>`;
    };
    // Pygments closes every token at the end of its line.
    code.innerHTML = code.innerHTML.split("\n").map((line, i) => (texts[i].trim() ? boxed(line, i) : line)).join("\n");
  }
}

// Code has a button that copies it, where the browser allows one.
for (const code of navigator.clipboard ? all(CODE) : []) {
  const button = Object.assign(document.createElement("button"), { className: "copy" });
  button.textContent = "Copy";
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  code.after(button);
}

// An output or a table that is too wide scrolls in its own box, which the keyboard must then reach.
function markScrolling() {
  const boxes = all(".output pre, .table-box").filter((box) => box.checkVisibility({ contentVisibilityAuto: true }));
  const scrolling = new Set(boxes.filter((box) => box.scrollWidth > box.clientWidth));
  for (const box of boxes)
    if (scrolling.has(box)) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
}
new ResizeObserver(() => requestAnimationFrame(markScrolling)).observe(document.querySelector("article"));
