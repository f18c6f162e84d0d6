// Every piece of text on the board that is clipped, broken in mid-word, too small to read, or lies over another.
() => {
  const faults = [];
  const boxes = [];
  const walker = document.createTreeWalker(document.getElementById("board"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const range = document.createRange();
    range.selectNodeContents(node);
    const words = node.data.trim();
    for (const { 0: word, index } of node.data.matchAll(/\p{L}{8,}/gu)) {
      const letters = document.createRange();
      letters.setStart(node, index);
      letters.setEnd(node, index + word.length);
      if (new Set([...letters.getClientRects()].map(({ top }) => Math.round(top))).size > 1) faults.push(`broken: ${word}`);
    }
    for (const { left, right, top, height } of words ? range.getClientRects() : []) {
      const box = { words, node, left, right, top: top + 0.2 * height, bottom: top + 0.85 * height }; // the letters' ink
      if (right - left < 1) continue;
      const holders = ["svg", "td", "li", "#view", "#side", "#invitation", "#board"].map((each) => node.parentElement.closest(each));
      const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
      const outside = (edge) => box.left < edge.left - 1 || box.right > edge.right + 1 || box.top < edge.top - 1 || box.bottom > edge.bottom + 1;
      if ([screen, ...holders.filter(Boolean).map((each) => each.getBoundingClientRect())].some(outside)) faults.push(`clipped: ${words}`);
      if (parseFloat(getComputedStyle(node.parentElement).fontSize) < innerHeight / 80) faults.push(`tiny: ${words}`);
      for (const other of boxes) {
        const isOver = box.left < other.right - 1 && other.left < box.right - 1 && box.top < other.bottom - 1 && other.top < box.bottom - 1;
        if (isOver && other.node !== node) faults.push(`overlap: ${words} / ${other.words}`);
      }
      boxes.push(box);
    }
  }
  const page = document.documentElement;
  return page.scrollHeight > innerHeight || page.scrollWidth > innerWidth ? [...faults, "the page scrolls"] : faults;
}
