// What is too wide for the page scrolls within a frame. The frame shows which side has more,
// and the keyboard can reach it.
/* exported Sideways */
"use strict";

const Sideways = (() => {
  /** @type {WeakMap<Element, { frame: HTMLElement, name: string }>} */
  const watched = new WeakMap();
  const resizes = new ResizeObserver((entries) => update(entries.map(({ target }) => target)));

  /**
   * Makes each frame's cues, and its scroller's place in the tab order, true to what is hidden.
   * @param {Element[]} scrollers
   */
  function update(scrollers) {
    // Measuring a folded one would lay it out. It is measured when it is unfolded.
    const shown = scrollers.filter((scroller) => !scroller.closest("details:not([open])"));
    // Measuring after each change would lay the whole page out again each time.
    const measured = shown.map((scroller) => {
      return { scroller, hidden: scroller.scrollWidth - scroller.clientWidth, left: scroller.scrollLeft };
    });
    for (const { scroller, hidden, left } of measured) {
      const own = watched.get(scroller);
      if (!own) continue;
      const scrolls = hidden > 0;
      own.frame.classList.toggle("scrolls", scrolls);
      own.frame.classList.toggle("more-left", scrolls && left >= 1);
      own.frame.classList.toggle("more-right", scrolls && hidden - left >= 1);
      if (scrolls) {
        scroller.setAttribute("tabindex", "0");
        scroller.setAttribute("role", "group");
        scroller.setAttribute("aria-label", `${own.name}, which scrolls sideways`);
      } else {
        scroller.removeAttribute("tabindex");
        scroller.removeAttribute("role");
        scroller.removeAttribute("aria-label");
      }
    }
  }

  /**
   * @param {HTMLElement} frame
   * @param {HTMLElement} scroller
   * @param {string} name What a screen reader calls the scroller.
   */
  function watch(frame, scroller, name) {
    watched.set(scroller, { frame, name });
    frame.classList.add("sideways");
    resizes.observe(scroller);
    scroller.addEventListener("scroll", () => update([scroller]));
    scroller.addEventListener("keydown", keepArrowKeys);
  }

  /**
   * mdBook would turn the page. An interactive figure keeps the keys of its own parts.
   * @param {KeyboardEvent} event
   */
  function keepArrowKeys(event) {
    const isSideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
    if (isSideways && event.target === event.currentTarget) event.stopPropagation();
  }

  /**
   * Puts a frame around `content`, in its place if it has one.
   * @param {Element} content
   * @param {string} name
   */
  function enclose(content, name) {
    const frame = document.createElement("div");
    const scroller = document.createElement("div");
    scroller.className = "scroller";
    content.replaceWith(frame);
    scroller.append(content);
    frame.append(scroller);
    watch(frame, scroller, name);
    return frame;
  }

  for (const picture of document.querySelectorAll("main figure > svg")) enclose(picture, "Figure");
  for (const table of document.querySelectorAll("main table")) enclose(table, "Table");
  for (const box of document.querySelectorAll("pre")) {
    const code = box.querySelector("code");
    if (code) watch(box, code, "Code");
  }
  /** @param {ParentNode} root */
  const updateWithin = (root) => update([...root.querySelectorAll(".sideways > *")]);
  // A font that arrives late changes the content's width, but not the scroller's.
  const updateAll = () => updateWithin(document);
  document.fonts.ready.then(updateAll);
  document.fonts.addEventListener("loadingdone", updateAll);
  document.addEventListener("toggle", ({ target }) => target instanceof Element && updateWithin(target), true);

  return { enclose };
})();
