// Takes from each listing the indentation that its lines share, and the marks of other listings.
"use strict";

for (const listing of document.querySelectorAll("pre code:is(.language-rust, .language-cpp)")) {
  const unmarked = listing.innerHTML.replace(/^ *(?:<span[^>]*>)?\/\/ ANCHOR(?:_END)?: \w+(?:<\/span>)?\n/gm, "");
  if (unmarked !== listing.innerHTML) listing.innerHTML = unmarked;
  const margins = (listing.textContent ?? "").match(/^ *(?=\S)/gm) ?? [""];
  const shared = Math.min(...margins.map((margin) => margin.length));
  // The highlighter may have opened a span before a line's spaces.
  const margin = new RegExp(`^((?:<[^>]*>)*) {${shared}}`, "gm");
  if (shared > 0) listing.innerHTML = listing.innerHTML.replace(margin, "$1");
}
