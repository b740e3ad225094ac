// The browser first lays out only the sections in view (see sections.css), so that reading can
// start. The rest follow one at a time, with their figures, and all at once before any jump, which
// must land exactly.
"use strict";

window.laidOut = new Promise((resolve) => {
  const waiting = [...document.querySelectorAll("article > section > section")];
  function layOut(count) {
    const sections = waiting.splice(0, count);
    for (const section of sections) {
      section.classList.add("laid-out");
      hangLines(section.querySelectorAll(CODE));
      for (const figure of section.querySelectorAll("img")) figure.loading = "eager";
    }
    sections.forEach(fitFormulas);
    if (!waiting.length) resolve();
  }
  function next() {
    document.documentElement.classList.remove("at-top");
    layOut(1);
    if (waiting.length) setTimeout(next, 100);
  }
  hangLines([...document.querySelectorAll(CODE)].filter((code) => !code.closest("article > section > section")));
  layOut(location.hash || history.state ? Infinity : 0); // a page with no sections is then done
  addEventListener("load", () => setTimeout(next, 300)); // the first screen is drawn before this
  addEventListener("click", ({ target }) => target.closest("a[href^='#']") && layOut(Infinity), true);
});
