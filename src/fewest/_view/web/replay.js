const [slider, speed, list, status] = ["slider", "speed", "moves", "status"].map(byId);

class Player extends Film {
  step = -1;
  isPlaying = false;

  constructor(template) {
    const [picture, key, data] = template.content.cloneNode(true).children;
    byId("stage").replaceChildren(picture);
    byId("key").replaceChildren(...key.childNodes);
    super(JSON.parse(data.textContent));
    Object.assign(this, { id: template.id, last: this.moves.length });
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
    if (isNext) this.seek(this.endOf(from), this.slideTime);
    this.unfold(isNext ? this.frame + 1 : this.endOf(this.step));
    remember();
  }

  // Shows a frame, and in time whatever follows it.
  unfold(frame) {
    this.seek(frame, this.slideTime);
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

  // The frames of a step where its move, and then each consequence, has come to rest.
  restsOf(step) {
    const [first, last] = [step ? this.endOf(step - 1) + 1 : 0, this.endOf(step)];
    const frames = Array.from({ length: last + 1 - first }, (_, index) => first + index);
    return frames.filter((frame) => frame === last || this.notes[frame] !== this.notes[frame + 1]);
  }

  rest(step, frame) {
    this.go(step);
    clearTimeout(this.timer);
    this.seek(frame, this.slideTime);
    this.describe();
  }

  // By one consequence, or on into the next move.
  inch(way) {
    const isBeyond = (frame) => way * (frame - this.frame) > 0;
    for (const step of [this.step, this.step + way].filter((step) => step >= 0 && step <= this.last)) {
      const frame = this.restsOf(step).filter(isBeyond).at(way > 0 ? 0 : -1);
      if (frame !== undefined) return this.rest(step, frame);
    }
  }

  // Where a move has consequences, its name and theirs are buttons that go to each.
  stages() {
    const rests = this.restsOf(this.step);
    return rests.flatMap((frame, index) => {
      const part = tagged(rests.length > 1 ? "button" : "span", this.notes[frame] ?? this.moves[this.step - 1]);
      if (rests.length > 1) {
        part.onclick = () => this.rest(this.step, frame);
        part.setAttribute("aria-pressed", frame === rests.find((each) => each >= this.frame));
      }
      const isShown = !index || index >= rests.length - 6;
      return !isShown ? [] : index ? [tagged("em", index === 1 ? ", then " : ", "), part] : [part];
    });
  }

  describe() {
    const { step, last, frame } = this;
    status.replaceChildren(...(step ? [`Move ${step} of ${last}: `, ...this.stages()] : ["Start"]));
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

let player = null;
let wasClicked = false;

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
const INCHES = { back: -1, forward: 1 };
const LIST_KEYS = { ArrowUp: "back", ArrowDown: "forward" };

for (const [id, action] of Object.entries(ACTIONS)) byId(id).onclick = action;
slider.oninput = () => player.go(slider.valueAsNumber);
speed.onchange = remember;
document.onkeydown = (event) => {
  const action = KEYS[event.key] ?? (list.contains(event.target) && LIST_KEYS[event.key]);
  // Space presses a button only for one who came to it by the keyboard.
  const isOnAButton = event.key === " " && event.target.tagName === "BUTTON" && !wasClicked;
  wasClicked &&= event.key !== "Tab";
  if (!player || !action || event.target === speed || isOnAButton) return;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (event.shiftKey && action in INCHES) player.inch(INCHES[action]);
  else ACTIONS[action]();
};
document.onkeyup = (event) => {
  if (player && wasClicked && event.key === " ") event.preventDefault();
};
document.onpointerdown = () => {
  wasClicked = true;
};

if (byId("dialog")) {
  byId("close").onclick = () => byId("dialog").close();
  byId("dialog").onclose = () => {
    closeReplay();
    if (history.state?.replay) history.back();
  };
  // An open replay is a page in the history, so Back closes it.
  window.onpopstate = () => (history.state?.replay ? openReplay(history.state.replay, 0) : byId("dialog").close());
  for (const button of document.querySelectorAll("[data-replay]")) {
    button.onclick = () => {
      history.pushState({ replay: button.dataset.replay }, "");
      openReplay(button.dataset.replay, 0);
      byId("play").focus();
    };
  }
}

const before = recalled();
speed.value = before.speed ?? 1;
const opening = byId(before.id) ?? byId("solution");
if (opening) openReplay(opening.id, before.step ?? 0);
