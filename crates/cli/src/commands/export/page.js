// Shows all that waits for a click. Drops what cannot be masked, such as a recording's file name, and what a PDF would
// keep out of sight: addresses and tooltips.
function unfold() {
  for (const waiting of document.querySelectorAll("template")) waiting.replaceWith(waiting.content);
  for (const part of document.querySelectorAll("script, noscript, audio, video, iframe, [data-private]")) part.remove();
  for (const details of document.querySelectorAll("details")) details.open = true;
  for (const time of document.querySelectorAll("time[datetime$=Z]")) {
    time.textContent = `${time.dateTime.slice(0, 16).replace("T", " ")} UTC`;
  }
  for (const name of ["href", "title", "aria-label", "alt"]) {
    for (const element of document.querySelectorAll(`[${name}]`)) element.removeAttribute(name);
  }
}

// The digits in a `data-name`, such as a build number, are nobody's phone.
function texts() {
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes.filter((node) => node.data.trim() && !node.parentElement.closest("style, [data-name]"));
}

// Each line of each conversation in order: whether it is the agent's, and its words without their label.
function lines() {
  return [...document.querySelectorAll(".turn > .customer, .turn > .agent")].map((line) => {
    const words = [...line.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
    return [line.matches(".agent"), words.map((node) => node.data).join(" ")];
  });
}

function replaceTexts(replacements) {
  texts().forEach((node, n) => (node.data = replacements[n]));
}

// The visible characters beyond ASCII, and those among them that are drawn as a character that no font can have is.
function characters() {
  const pen = new OffscreenCanvas(32, 32).getContext("2d", { willReadFrequently: true });
  pen.font = `24px ${getComputedStyle(document.body).fontFamily}`;
  const drawing = (character) => {
    pen.clearRect(0, 0, 32, 32);
    pen.fillText(character, 2, 26);
    return pen.getImageData(0, 0, 32, 32).data.join();
  };
  const all = [...new Set(document.body.innerText.match(/[^\p{ASCII}\p{Z}\p{C}\p{M}]/gu))];
  const box = drawing("\u{10fffd}");
  return [all.join(""), all.filter((character) => drawing(character) === box).join("")];
}
