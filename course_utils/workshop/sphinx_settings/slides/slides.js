// Deal a lesson onto slides by measuring it in the browser, so it fits whatever the fonts are.
const WIDTH = 1280;
const HEIGHT = 720;
const SMALLEST_ZOOM = 0.8; // a block that needs more shrinking than this is split, if it can be
const deck = document.querySelector(".slides");

const isHeading = (block) => /^H\d$/.test(block.tagName);
const fits = (slide) => slide.offsetHeight <= HEIGHT && slide.scrollWidth <= WIDTH;

function newSlide(heading) {
  const slide = deck.appendChild(document.createElement("section"));
  slide.append(heading.cloneNode(true));
  return slide;
}

function shrinkToFit(slide, block, smallest) {
  for (let zoom = 1; zoom >= smallest; zoom -= 0.02) {
    block.style.zoom = zoom;
    if (fits(slide)) return true;
  }
  block.style.zoom = 1;
  return false;
}

// Move the second half of a block into a new one: a cell's outputs, items, rows, lines of text.
function splitOff(block) {
  let inner = block;
  while (inner.children.length === 1 && !inner.matches("pre, p")) inner = inner.children[0];
  if (inner.matches("table")) inner = inner.tBodies[0];
  const range = document.createRange();
  if (inner.matches("pre")) {
    const walker = document.createTreeWalker(inner, NodeFilter.SHOW_TEXT);
    const lineStarts = [];
    while (walker.nextNode()) {
      const text = walker.currentNode;
      for (const end of text.data.matchAll(/\n/g)) lineStarts.push([text, end.index + 1]);
    }
    if (lineStarts.length < 2) return null;
    range.setStart(...lineStarts[Math.floor(lineStarts.length / 2) - 1]);
  } else if (inner.matches("div, ul, ol, tbody") && inner.children.length > 1) {
    range.setStartBefore(inner.children[Math.floor(inner.children.length / 2)]);
  } else {
    return null;
  }
  range.setEndAfter(block);
  const rest = range.extractContents().firstElementChild;
  if (block.matches("ol")) rest.start = block.start + block.children.length;
  if (block.tHead) rest.prepend(block.tHead.cloneNode(true));
  return rest;
}

// A folded answer would overflow when opened, so it gets the next slide instead.
function unfold(details) {
  const answer = document.createElement("div");
  answer.className = "answer";
  const summary = details.removeChild(details.querySelector("summary"));
  answer.append(...details.childNodes);
  details.closest("section > *").after(answer);
  details.replaceWith(summary.textContent);
}

function deal() {
  deck.querySelectorAll("details").forEach(unfold);
  const blocks = [...deck.querySelectorAll("section > :not(section, span:empty)")];
  deck.replaceChildren();
  let slide, heading;
  while (blocks.length) {
    const block = blocks.shift();
    if (isHeading(block)) {
      if (slide?.children.length === 1) slide.remove();
      slide = newSlide((heading = block));
      continue;
    }
    if (block.matches(".answer") && slide.children.length > 1) slide = newSlide(heading);
    slide.append(block);
    if (fits(slide)) continue;
    if (slide.children.length > 2) (slide = newSlide(heading)).append(block);
    if (shrinkToFit(slide, block, SMALLEST_ZOOM)) continue;
    const rest = splitOff(block);
    if (rest) blocks.unshift(slide.removeChild(block), rest);
    else shrinkToFit(slide, block, 0.1);
  }
}

// Pictures have no height until they have loaded.
window.addEventListener("load", () => {
  deck.classList.add("measuring");
  deal();
  deck.classList.remove("measuring");
  Reveal.initialize({
    width: WIDTH,
    height: HEIGHT,
    center: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
  });
});
