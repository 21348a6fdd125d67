"use strict";

const byId = (id) => document.getElementById(id);
const calm = matchMedia("(prefers-reduced-motion: reduce)");

// A sprite is [shape, x, y]. toggles[n] lists the sprites that differ between frames n - 1 and n.
class Layer {
  shown = new Map();

  constructor(group, { sprites, toggles }) {
    Object.assign(this, { group, sprites, toggles });
  }

  seek(from, to) {
    const flipped = new Set();
    for (let frame = Math.min(from, to) + 1; frame <= Math.max(from, to); frame++) {
      for (const id of this.toggles[frame]) flipped.delete(id) || flipped.add(id);
    }
    for (const id of flipped) this.shown.has(id) ? this.remove(id) : this.add(id);
  }

  add(id) {
    const [shape, x, y] = this.sprites[id];
    const node = document.createElementNS(this.group.namespaceURI, "use");
    node.setAttribute("href", `#s${shape}`);
    node.setAttribute("x", x);
    node.setAttribute("y", y);
    this.shown.set(id, this.group.appendChild(node));
  }

  remove(id) {
    this.shown.get(id).remove();
    this.shown.delete(id);
  }

  slide(from, to, duration) {
    const [[, oldX, oldY], [, x, y]] = [this.sprites[from], this.sprites[to]];
    const transform = [`translate(${oldX - x}px, ${oldY - y}px)`, "none"];
    this.shown.get(to).animate({ transform }, { duration, easing: "ease-in-out" });
  }
}

// The frames that Python drew, in the picture that is on the stage. A step is a move, and has one frame or
// several: ends[step] is its last, and notes name its consequences.
class Film {
  frame = -1;

  constructor({ layers, ...story }) {
    Object.assign(this, story);
    this.layers = Object.fromEntries(Object.keys(layers).map((id) => [id, new Layer(byId(id), layers[id])]));
  }

  endOf(step) {
    return this.ends?.[step] ?? step;
  }

  // To a neighbouring frame, the pieces slide.
  seek(frame, slideTime) {
    const from = this.frame;
    this.frame = frame;
    for (const layer of Object.values(this.layers)) layer.seek(from, frame);
    if (Math.abs(frame - from) !== 1 || calm.matches) return;
    for (const pair of this.slides[Math.max(from, frame)]) {
      this.layers.pieces.slide(...(frame > from ? pair : [pair[1], pair[0]]), slideTime);
    }
  }
}

function tagged(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}
