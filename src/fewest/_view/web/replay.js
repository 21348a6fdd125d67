"use strict";

const byId = (id) => document.getElementById(id);
const [slider, speed, list, status] = ["slider", "speed", "moves", "status"].map(byId);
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

// A step is a move, and has one frame or several: ends[step] is its last, and notes name its consequences.
class Player {
  step = -1;
  frame = -1;
  isPlaying = false;

  constructor(template) {
    const [picture, key, data] = template.content.cloneNode(true).children;
    byId("stage").replaceChildren(picture);
    byId("key").replaceChildren(...key.childNodes);
    const { layers, ...story } = JSON.parse(data.textContent);
    Object.assign(this, story, { id: template.id, last: story.moves.length });
    this.layers = Object.fromEntries(Object.keys(layers).map((id) => [id, new Layer(byId(id), layers[id])]));
    list.replaceChildren();
    this.entries = ["start", ...this.moves].map((name, step) => this.addEntry(name, step));
    slider.max = this.last;
    slider.disabled = this.last === 0;
    byId("play").setAttribute("aria-disabled", this.last === 0);
  }

  addEntry(name, step) {
    const button = document.createElement("button");
    button.textContent = name;
    button.dataset.step = step;
    button.tabIndex = -1; // only the current one is a tab stop
    button.onclick = () => this.go(step);
    list.appendChild(document.createElement("li")).append(button);
    return button;
  }

  endOf(step) {
    return this.ends?.[step] ?? step;
  }

  // A long solution plays faster, so that it takes about a minute.
  get pause() {
    return Math.max(120, Math.min(750, 60000 / this.last)) / speed.value;
  }

  get slideTime() {
    return Math.min(260 / speed.value, this.pause * 0.8);
  }

  go(target) {
    this.setPlaying(false);
    this.show(target);
  }

  show(target) {
    clearTimeout(this.timer);
    const from = this.step;
    this.step = Math.max(0, Math.min(this.last, target));
    this.select(this.entries[from], this.entries[this.step]);
    const isNext = this.step > 0 && this.step === from + 1;
    if (isNext) this.seek(this.endOf(from));
    this.unfold(isNext ? this.frame + 1 : this.endOf(this.step));
    remember();
  }

  // Shows a frame, and in time whatever follows it.
  unfold(frame) {
    this.seek(frame);
    this.describe();
    if (frame < this.endOf(this.step)) {
      const isNewConsequence = this.notes[frame + 1] !== this.notes[frame];
      this.timer = setTimeout(() => this.unfold(frame + 1), this.slideTime * (isNewConsequence ? 1.8 : 1));
    } else if (this.step === this.last) {
      this.setPlaying(false);
    } else if (this.isPlaying) {
      this.timer = setTimeout(() => this.isPlaying && this.show(this.step + 1), this.pause);
    }
  }

  seek(frame) {
    const from = this.frame;
    this.frame = frame;
    for (const layer of Object.values(this.layers)) layer.seek(from, frame);
    if (Math.abs(frame - from) !== 1 || calm.matches) return;
    for (const pair of this.slides[Math.max(from, frame)]) {
      this.layers.pieces.slide(...(frame > from ? pair : [pair[1], pair[0]]), this.slideTime);
    }
  }

  describe() {
    const { step, last, frame } = this;
    const consequences = [];
    for (let each = this.endOf(step - 1) + 1; each <= frame; each++) {
      if (this.notes[each] && this.notes[each] !== this.notes[each - 1]) consequences.push(this.notes[each]);
    }
    status.replaceChildren(...(step ? [`Move ${step} of ${last}: `, tagged("span", this.moves[step - 1])] : ["Start"]));
    if (consequences.length) status.append(tagged("em", `, then ${consequences.slice(-6).join(", ")}`));
    if (frame === this.endOf(last)) status.append(" ", tagged("strong", "\u2713 Goal reached"));
    slider.value = step;
    slider.setAttribute("aria-valuetext", status.textContent);
    for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", step === 0);
    for (const id of ["forward", "last"]) byId(id).setAttribute("aria-disabled", step === last);
  }

  select(old, entry) {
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

  setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    byId("play").textContent = isPlaying ? "Pause" : "Play";
    status.setAttribute("aria-live", isPlaying ? "off" : "polite");
  }

  togglePlay() {
    this.setPlaying(!this.isPlaying && this.last > 0);
    if (this.isPlaying) this.show(this.step === this.last ? 0 : this.step + 1);
  }
}

function tagged(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

let player = null;

function openReplay(id, step) {
  const { title, summary } = byId(id).dataset;
  [byId("title").textContent, byId("summary").textContent] = [title, summary];
  byId("dialog")?.showModal();
  player = new Player(byId(id));
  player.go(step);
}

function closeReplay() {
  clearTimeout(player?.timer);
  player = null;
  remember();
}

// A browser may forbid storage, and then only a reload is the worse for it.
function remember() {
  try {
    sessionStorage[location.pathname] = JSON.stringify({ id: player?.id, step: player?.step, speed: speed.value });
  } catch {}
}

function recalled() {
  try {
    const isReturn = performance.getEntriesByType("navigation")[0].type !== "navigate";
    return isReturn ? JSON.parse(sessionStorage[location.pathname]) : {};
  } catch {
    return {};
  }
}

const ACTIONS = {
  first: () => player.go(0),
  back: () => player.go(player.step - 1),
  play: () => player.togglePlay(),
  forward: () => player.go(player.step + 1),
  last: () => player.go(player.last),
};
const KEYS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "forward", End: "last" };
const LIST_KEYS = { ArrowUp: "back", ArrowDown: "forward" };

for (const [id, action] of Object.entries(ACTIONS)) byId(id).onclick = action;
slider.oninput = () => player.go(slider.valueAsNumber);
speed.onchange = remember;
document.onkeydown = (event) => {
  const action = KEYS[event.key] ?? (list.contains(event.target) && LIST_KEYS[event.key]);
  const isTheControls = event.target === speed || (event.key === " " && event.target.tagName === "BUTTON");
  if (!player || !action || isTheControls || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  ACTIONS[action]();
};

if (byId("dialog")) {
  byId("close").onclick = () => byId("dialog").close();
  byId("dialog").onclose = closeReplay;
  for (const button of document.querySelectorAll("[data-replay]")) {
    button.onclick = () => {
      openReplay(button.dataset.replay, 0);
      byId("play").focus();
    };
  }
}

const before = recalled();
speed.value = before.speed ?? 1;
const opening = byId(before.id) ?? byId("solution");
if (opening) openReplay(opening.id, before.step ?? 0);
