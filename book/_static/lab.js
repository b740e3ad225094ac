// Shows the layer of a lab that its sliders select. Every state was computed in Python.
document.addEventListener("DOMContentLoaded", () => {
  for (const lab of document.querySelectorAll(".lab")) {
    const { sliders, readouts } = JSON.parse(lab.dataset.lab);
    const inputs = [...lab.querySelectorAll("input")];
    const show = () => {
      let state = 0;
      inputs.forEach((input, i) => {
        const { labels } = sliders[i];
        state = state * labels.length + input.valueAsNumber;
        input.nextElementSibling.textContent = labels[input.value];
        input.setAttribute("aria-valuetext", labels[input.value]);
      });
      for (const part of lab.querySelectorAll('[data-state]:not([display="none"])'))
        part.setAttribute("display", "none");
      for (const part of lab.querySelectorAll(`[data-state="${state}"]`))
        part.removeAttribute("display");
      for (const name of lab.querySelectorAll("dt"))
        name.nextElementSibling.textContent = readouts[state][name.textContent];
    };
    lab.addEventListener("input", show);
    for (const element of lab.querySelectorAll("[hidden]")) element.hidden = false;
    show();
  }
});
