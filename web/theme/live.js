// Brings in the live book on a page that has a use for it. Where that cannot be done, the page
// stays as it is, and live.css says how to get the live one.
"use strict";

(async () => {
  const hasUse = document.querySelector(".live, .live-exercise, .live-exercises, .live-playground") !== null;
  // A page from file:// may import no module, and start no worker.
  const isServed = location.protocol.startsWith("http");
  const isForPrint = /\/print(\.html)?$/.test(location.pathname);
  if (!hasUse || !isServed || isForPrint) return;

  const root = document.documentElement;
  root.classList.add("live-starting");
  try {
    // After a plain `mdbook build`, this is book/live/page.js, which does nothing.
    const { start } = await import(new URL("live/page.js", location.href).href);
    await start();
  } catch (error) {
    root.classList.add("live-failed");
    console.error(error);
  }
  root.classList.remove("live-starting");
})();
