"use strict";

const byId = (id) => document.getElementById(id);
const { moves, layers } = JSON.parse(byId("data").textContent);
const [slider, list, status] = ["slider", "moves", "status"].map(byId);
const PAUSE_MS = Math.max(120, Math.min(750, 60000 / moves.length));
const SLIDE = { duration: Math.min(260, PAUSE_MS * 0.8), easing: "ease-in-out" };
const calm = matchMedia("(prefers-reduced-motion: reduce)");

// A sprite is [shape, x, y]. toggles[n] lists the sprites that differ between frames n - 1 and n.
class Layer {
  shown = new Map();

  constructor(group, { sprites, toggles }) {
    Object.assign(this, { group, sprites, toggles });
  }

  // Returns the sprites that went and those that came.
  seek(from, to) {
    const flipped = new Set();
    for (let frame = Math.min(from, to) + 1; frame <= Math.max(from, to); frame++) {
      for (const id of this.toggles[frame]) flipped.delete(id) || flipped.add(id);
    }
    const gone = [...flipped].filter((id) => this.shown.has(id));
    const come = [...flipped].filter((id) => !this.shown.has(id));
    for (const id of gone) {
      this.shown.get(id).remove();
      this.shown.delete(id);
    }
    for (const id of come) this.add(id);
    return [gone, come];
  }

  add(id) {
    const [shape, x, y] = this.sprites[id];
    const node = document.createElementNS(this.group.namespaceURI, "use");
    node.setAttribute("href", `#s${shape}`);
    node.setAttribute("x", x);
    node.setAttribute("y", y);
    this.shown.set(id, this.group.appendChild(node));
  }

  // Pieces slide only if it is certain where each came from.
  slide(gone, come) {
    const origins = new Map(gone.map((id) => [this.sprites[id][0], this.sprites[id]]));
    if (origins.size !== gone.length || gone.length !== come.length) return;
    if (!come.every((id) => origins.has(this.sprites[id][0]))) return;
    for (const id of come) {
      const [shape, x, y] = this.sprites[id];
      const [, oldX, oldY] = origins.get(shape);
      this.shown.get(id).animate({ transform: [`translate(${oldX - x}px, ${oldY - y}px)`, "none"] }, SLIDE);
    }
  }
}

const [marks, pieces] = ["marks", "pieces"].map((id, index) => new Layer(byId(id), layers[index]));
const entries = ["start", ...moves].map(addEntry);
let step = -1;
let timer = null;

function addEntry(name, index) {
  const button = document.createElement("button");
  button.textContent = name;
  button.dataset.step = index;
  button.tabIndex = -1; // only the current one is a tab stop
  button.onclick = () => go(index);
  list.appendChild(document.createElement("li")).append(button);
  return button;
}

function show(target) {
  const from = step;
  step = Math.max(0, Math.min(moves.length, target));
  marks.seek(from, step);
  const [gone, come] = pieces.seek(from, step);
  if (Math.abs(step - from) === 1 && !calm.matches) pieces.slide(gone, come);
  status.textContent = step ? `Move ${step} of ${moves.length}: ${moves[step - 1]}` : "Start";
  slider.value = step;
  slider.setAttribute("aria-valuetext", status.textContent);
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", step === 0);
  for (const id of ["forward", "last"]) byId(id).setAttribute("aria-disabled", step === moves.length);
  select(entries[from], entries[step]);
}

function select(old, entry) {
  if (old) {
    old.removeAttribute("aria-current");
    old.tabIndex = -1;
  }
  entry.setAttribute("aria-current", "step");
  entry.tabIndex = 0;
  if (old === document.activeElement) entry.focus({ preventScroll: true });
  // Scroll the list alone: scrollIntoView would pull the board off a phone's screen.
  const top = entry.offsetTop - list.scrollTop;
  if (top < 0 || top + entry.offsetHeight > list.clientHeight) list.scrollTop += top - list.clientHeight / 2;
}

function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(advance, PAUSE_MS) : null;
  byId("play").textContent = playing ? "Pause" : "Play";
  status.setAttribute("aria-live", playing ? "off" : "polite");
}

function advance() {
  show(step + 1);
  if (step === moves.length) setPlaying(false);
}

function togglePlay() {
  setPlaying(timer === null && moves.length > 0);
  if (timer === null) return;
  if (step === moves.length) show(0);
  else advance();
}

function go(target) {
  setPlaying(false);
  show(target);
}

const ACTIONS = {
  first: () => go(0),
  back: () => go(step - 1),
  play: togglePlay,
  forward: () => go(step + 1),
  last: () => go(moves.length),
};
const KEYS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "forward", End: "last" };
const LIST_KEYS = { ArrowUp: "back", ArrowDown: "forward" };

for (const [id, action] of Object.entries(ACTIONS)) byId(id).onclick = action;
slider.oninput = () => go(slider.valueAsNumber);
document.onkeydown = (event) => {
  const action = KEYS[event.key] ?? (list.contains(event.target) && LIST_KEYS[event.key]);
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  ACTIONS[action]();
};
// Space always plays. Some browsers would also click the focused button as it is released.
document.onkeyup = (event) => {
  if (event.key === " ") event.preventDefault();
};

slider.max = moves.length;
slider.disabled = moves.length === 0;
byId("play").setAttribute("aria-disabled", moves.length === 0);
show(0);
