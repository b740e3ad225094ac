// Shows the layer of a lab that its sliders select. Every state was computed in Python.
"use strict";

// Stack an unseen copy of each text behind a value, so that its box fits them all and never moves.
function reserveRoom(box, texts) {
  for (const text of new Set(texts.map((text) => text.replace(/\d/g, "0"))))
    box.appendChild(document.createElement("span")).dataset.room = text;
  return box.firstElementChild;
}

// On a narrow screen the panels move to where kktbook/plots/stacking.py has noted.
function stackWhenNarrow(drawing) {
  const size = drawing.querySelector("[data-stacked]")?.dataset.stacked;
  if (!size) return;
  const narrow = matchMedia("screen and (max-width: 33rem) and (orientation: portrait)");
  const wide = drawing.getAttribute("viewBox");
  narrow.onchange = () => {
    drawing.setAttribute("viewBox", narrow.matches ? `0,0,${size}` : wide);
    drawing.setAttribute("width", `${drawing.viewBox.baseVal.width}pt`);
    for (const panel of drawing.querySelectorAll("[data-stack]"))
      panel.setAttribute("transform", `translate(${narrow.matches ? panel.dataset.stack : 0})`);
  };
  narrow.onchange();
}

// The picture may have the height of the window, less that of the sliders and the readout.
const measuring = new ResizeObserver((changes) => {
  for (const { target: panel } of changes) {
    const height = panel.querySelector(".lab-readout").getBoundingClientRect().bottom - panel.getBoundingClientRect().top;
    panel.previousElementSibling.style.setProperty("--controls", `${height}px`);
  }
});

for (const lab of document.querySelectorAll(".lab")) {
  stackWhenNarrow(lab.querySelector("svg"));
  measuring.observe(lab.querySelector(".lab-panel"));
  const { sliders, readouts } = JSON.parse(lab.dataset.lab);
  const inputs = [...lab.querySelectorAll("input")];
  const values = [...lab.querySelectorAll(".lab-value")].map((box, i) =>
    reserveRoom(box, sliders[i].labels),
  );
  const numbers = [...lab.querySelectorAll("dt")].map((name) => {
    const texts = readouts.map((readout) => readout[name.textContent] ?? "");
    return [reserveRoom(name.nextElementSibling, texts), texts];
  });

  const show = () => {
    let state = 0;
    inputs.forEach((input, i) => {
      const { labels } = sliders[i];
      state = state * labels.length + input.valueAsNumber;
      values[i].textContent = labels[input.value];
      input.setAttribute("aria-valuetext", labels[input.value]);
      input.style.setProperty("--filled", input.value / input.max);
    });
    for (const part of lab.querySelectorAll('[data-state]:not([display="none"])'))
      part.setAttribute("display", "none");
    for (const part of lab.querySelectorAll(`[data-state="${state}"]`))
      part.removeAttribute("display");
    for (const [number, texts] of numbers) number.textContent = texts[state];
  };
  lab.addEventListener("input", show);
  for (const element of lab.querySelectorAll("[hidden]")) element.hidden = false;
  show();
}
