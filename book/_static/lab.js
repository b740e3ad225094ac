// Shows the layer of a lab that its sliders select. Every state was computed in Python.
"use strict";

// Stack an unseen copy of each text behind a value, so that its box fits them all and never moves.
function reserveRoom(box, texts) {
  for (const text of new Set(texts.map((text) => text.replace(/\d/g, "0"))))
    box.appendChild(document.createElement("span")).dataset.room = text;
  return box.firstElementChild;
}

for (const lab of document.querySelectorAll(".lab")) {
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
