// Questions put to a loaded page. Most answer with a list of faults.
window.probes = (() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const place = (e) => `<${e.localName} class="${e.getAttribute("class")}"> in #${e.closest("[id]")?.id}`;
  const frame = () => new Promise(requestAnimationFrame);

  const frames = () => frame().then(frame);

  async function settle() {
    await window.laidOut;
    await Promise.allSettled(all("img[loading=eager]").map((figure) => figure.decode()));
    await frame();
    await document.fonts.ready;
    await frames();
  }

  function unfold() {
    for (const fold of all("details")) fold.open = true;
    return settle();
  }

  const formulas = () =>
    all(".math")
      .filter((formula) => !formula.querySelector("math") || formula.querySelector("merror"))
      .map((formula) => `${place(formula)}: ${formula.textContent}`);

  function sideways(width) {
    const spilt = document.documentElement.scrollWidth > width;
    const allowed = "pre, .table-box, .formula";
    return [
      ...(spilt ? [`the page is ${document.documentElement.scrollWidth} px wide, not ${width}`] : []),
      ...all(`body :not(math *, svg *, pre *, ${allowed})`)
        .filter((e) => e.scrollWidth > e.clientWidth + 1 && getComputedStyle(e).overflowX !== "visible")
        .map(place),
    ];
  }

  const figures = (dark) =>
    all("article :is(img, svg)")
      .filter((e) => e.naturalWidth === 0 || getComputedStyle(e).filter.includes("invert") !== dark)
      .map((e) => `${place(e)} in ${dark ? "dark" : "light"}`);

  // Before a choice the options look alike; after it, each gives its verdict and its reason.
  const quizzes = () =>
    all(".quiz").flatMap((quiz) => {
      const options = all(".quiz-option", quiz);
      const looks = options.map((option) => {
        const choice = option.firstElementChild;
        const styles = [option, choice, choice.firstElementChild].map((e) => getComputedStyle(e));
        return styles.map((s) => [s.color, s.background, s.border, s.font]).join();
      });
      const reason = (option) => option.querySelector(".quiz-explanation");
      if (new Set(looks).size > 1 || options.some((option) => reason(option).checkVisibility()))
        return `${quiz.id} gives its answer away`;
      for (const option of options) option.firstElementChild.click();
      const explains = (option) =>
        reason(option).checkVisibility() &&
        (option.matches(".right") ? /^Right\.\s+\S/ : /^Not quite\.\s+\S/).test(reason(option).textContent.trim());
      return options.every(explains) ? [] : `${quiz.id} does not explain each choice`;
    });

  // Does a lab show the layer, the values and the readout that its sliders stand at?
  function labFaults(lab) {
    const { sliders, readouts } = (lab.parsed ??= JSON.parse(lab.dataset.lab));
    const steps = all("input", lab).map((input) => input.valueAsNumber);
    const state = steps.reduce((sum, step, i) => sum * sliders[i].labels.length + step, 0);
    const drawn = all("[data-state]", lab).filter((part) => part.getAttribute("display") !== "none");
    const found = [
      [...new Set(drawn.map((part) => +part.dataset.state))],
      all(".lab-value", lab).map((value) => value.textContent),
      all("dd", lab).map((number) => number.textContent),
    ];
    const expected = [
      lab.querySelector(`[data-state="${state}"]`) ? [state] : [], // a state may draw nothing
      steps.map((step, i) => sliders[i].labels[step]),
      all("dt", lab).map((name) => readouts[state][name.textContent] ?? ""),
    ];
    const [shows, wanted] = [found, expected].map((both) => JSON.stringify(both));
    return shows === wanted && lab.querySelector("svg").checkVisibility()
      ? []
      : [`${place(lab)} shows ${shows}, not ${wanted}`];
  }

  // Go through every state of a lab: each must be the right one, and nothing may move.
  function sweep(lab) {
    const inputs = all("input", lab);
    const [faults, layouts] = [[], new Set()];
    const step = ([input, ...rest]) => {
      if (!input) {
        inputs[0].dispatchEvent(new Event("input", { bubbles: true }));
        faults.push(...labFaults(lab));
        const boxes = all("input, dd, .lab-panel", lab);
        return layouts.add(boxes.map((e) => [e.offsetLeft, e.offsetWidth, e.offsetHeight]).join());
      }
      for (let value = 0; value <= input.max; value++) {
        input.value = value;
        step(rest);
      }
    };
    step(inputs);
    if (!lab.querySelector("[data-state]")) faults.push(`${place(lab)} has no layers`);
    if (layouts.size > 1) faults.push(`${place(lab)} jumps as it moves`);
    if (inputs.some((input) => input.offsetWidth < 120)) faults.push(`${place(lab)} has a cramped slider`);
    return faults.slice(-3);
  }

  // Nine elements in ten are glyphs, strokes and code tokens, and axe is slow on each. Keep the
  // boxes of the first two, and one token of each colour on each ground.
  function thin() {
    const naming = ":is(summary, a, th, legend) *"; // there a formula may be all that names its element
    const sizes = all(`math:not(${naming})`).map((e) => [e, e.getBoundingClientRect()]);
    for (const [formula, { width, height }] of sizes) {
      formula.replaceChildren();
      Object.assign(formula.style, { width: `${width}px`, height: `${height}px` });
    }
    for (const drawing of all(".lab > svg")) drawing.replaceChildren();
    const seen = new Set();
    for (const token of all("pre span")) {
      const kind = `${token.className} ${!token.closest(".output")}`;
      if (seen.has(kind)) token.replaceWith(token.textContent);
      seen.add(kind);
    }
    document.body.normalize();
    return settle();
  }

  return { frames, settle, unfold, formulas, sideways, figures, quizzes, labFaults, sweep, thin };
})();
