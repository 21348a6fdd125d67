// The server holds the game. This sends it what the player does, and shows what it answers.
const SLIDE_TIME = 110;
const REACH = 23; // of a spot, in the picture's units

let found = {}; // the server's last findings
let board = { moves: [], made: [] };
let chosen = null; // a point of the piece in hand
let brush = null;
let wantsHint = false;
let isPlayingOut = false;
let timer = null;
let queue = Promise.resolve();

async function post(path, request) {
  const versions = { version: found.version, boardVersion: found.boardVersion };
  const response = await fetch(path, { method: "POST", body: JSON.stringify({ ...versions, ...request }) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// In order. Each request is made only once those before it are answered, since it may depend on the board.
function act(request) {
  queue = queue
    .then(async () => {
      const asked = request();
      if (asked) show(await post("/act", asked));
    })
    .catch(lose);
}

function byHand(request) {
  wantsHint = isPlayingOut = false;
  act(request);
}

async function watch() {
  for (;;) {
    try {
      show(await post("/watch", {}));
    } catch {
      lose();
      await new Promise((done) => setTimeout(done, 1000));
    }
  }
}

function lose() {
  found = {};
  say("invalid", "fewest play does not answer. Is it still running?");
}

function say(status, words) {
  byId("verdict").dataset.status = status;
  if (byId("verdict").textContent !== words) byId("verdict").textContent = words;
}

// Showing

function show(answer) {
  if (answer.version < found.version) return;
  const isNewBoard = answer.board && answer.boardVersion !== found.boardVersion;
  const isNewLevel = answer.number !== found.number;
  found = answer;
  if (isNewBoard) showBoard(answer.board);
  document.title = byId("title").textContent = found.title;
  byId("mistake").hidden = !found.mistake;
  byId("mistake").textContent = found.mistake ? `${found.mistake}. The last good rules stay.` : "";
  say(found.status, found.verdict);
  for (const [id, words] of Object.entries(found.facts)) byId(id).textContent = words;
  showLevels(isNewLevel);
  showTools();
  showSpots();
  if (isPlayingOut && found.status !== "searching") playOn();
}

function showBoard(next) {
  board = next;
  byId("stage").innerHTML = board.picture;
  byId("key").innerHTML = board.key;
  byId("made").textContent = board.made.length ? `${board.made.length}: ${board.made.join(" ")}` : "none";
  const film = new Film(board.film);
  const unfold = (frame) => {
    film.seek(frame, SLIDE_TIME);
    if (frame < film.endOf(film.moves.length)) timer = setTimeout(unfold, frame && SLIDE_TIME, frame + 1);
  };
  clearTimeout(timer);
  film.seek(0);
  if (film.moves.length) unfold(1);
  replaceButtons("options", board.moves.map(({ name }, index) => button(name, () => byHand(() => ({ move: index })))));
  if (byId("options").scrollHeight > byId("options").clientHeight) byId("options").classList.add("many");
  if (!board.brushes.some(({ symbol }) => symbol === brush)) brush = board.brushes[0]?.symbol;
  replaceButtons("brushes", board.brushes.map(brushButton));
}

// The focus stays in its place, for one who plays by Tab and Enter.
function replaceButtons(id, buttons) {
  const focused = [...byId(id).children].indexOf(document.activeElement);
  byId(id).replaceChildren(...buttons);
  if (focused >= 0) buttons[Math.min(focused, buttons.length - 1)]?.focus();
}

function button(words, onclick) {
  return Object.assign(tagged("button", words), { onclick });
}

function brushButton({ symbol, picture }) {
  const own = button(symbol, () => {
    brush = symbol;
    showTools();
  });
  own.insertAdjacentHTML("afterbegin", picture);
  own.dataset.symbol = symbol;
  own.setAttribute("role", "radio");
  return own;
}

function showLevels(isNewLevel) {
  const list = byId("levels");
  while (list.children.length > found.levels.length) list.lastChild.remove();
  found.levels.forEach(({ title, par, was }, number) => {
    if (!list.children[number]) list.appendChild(tagged("li", "")).append(button("", () => goTo(() => number)));
    const entry = list.children[number].firstChild;
    const words = was === null ? `par ${par}` : `par ${par}, was ${was}`;
    if (entry.textContent !== title + words) entry.replaceChildren(tagged("span", title), tagged("span", words));
    entry.classList.toggle("changed", was !== null);
    entry.toggleAttribute("aria-current", number === found.number);
  });
  const changed = found.levels.filter(({ was }) => was !== null).length;
  byId("changes").hidden = !changed;
  byId("changes").textContent = `The last save changed ${changed} ${changed === 1 ? "par" : "pars"}`;
  if (isNewLevel) list.scrollTop = list.children[found.number].offsetTop - list.clientHeight / 2;
}

function showTools() {
  const mayGoOn = ["alive", "searching"].includes(found.status) && !board.isPainting;
  byId("undo").disabled = byId("restart").disabled = !board.made.length;
  byId("hint").disabled = byId("finish").disabled = !mayGoOn;
  byId("finish").textContent = isPlayingOut ? "Stop" : "Play out";
  byId("finish").hidden = !(byId("rescue").hidden = !found.fatal);
  byId("paint").hidden = !board.canPaint;
  byId("paint").setAttribute("aria-pressed", board.isPainting);
  byId("revert").hidden = !found.isPainted;
  byId("brushes").hidden = !(byId("options").hidden = board.isPainting);
  for (const each of byId("brushes").children) each.setAttribute("aria-checked", each.dataset.symbol === brush);
  [...byId("options").children].forEach((each, index) => each.classList.toggle("hinted", isHinted(index)));
  byId("options").querySelector(".hinted")?.scrollIntoView({ block: "nearest" });
}

function isHinted(move) {
  return wantsHint && found.hint === move;
}

// Pointing

function gestures() {
  return board.moves.flatMap((each, move) => each.gestures.map((gesture) => ({ ...gesture, move })));
}

function isAmong(point, points) {
  return Boolean(point) && points.some(([x, y]) => Math.hypot(x - point[0], y - point[1]) < 2);
}

// Later spots lie over earlier ones: places to go, then pieces, then where the piece in hand can go.
function showSpots() {
  const picture = byId("stage").firstChild;
  const group = document.createElementNS(picture.namespaceURI, "g");
  const spot = (point, kind, onclick) => {
    const circle = group.appendChild(document.createElementNS(picture.namespaceURI, "circle"));
    Object.entries({ cx: point[0], cy: point[1], r: REACH, class: kind }).forEach((each) => circle.setAttribute(...each));
    circle.onpointerdown = onclick;
  };
  const all = board.isPainting ? [] : gestures();
  const own = all.filter(({ from }) => isAmong(chosen, from));
  for (const [site, point] of board.isPainting ? board.cells.entries() : []) {
    spot(point, "cell", () => byHand(() => ({ paint: site, symbol: brush })));
  }
  for (const each of all) {
    for (const point of each.to) {
      const rivals = all.filter(({ to, move }) => move !== each.move && isAmong(point, to));
      if (!rivals.length || !each.from.length) spot(point, "place", () => byHand(() => made(each, point)));
    }
  }
  for (const point of all.flatMap(({ from }) => from)) {
    spot(point, own.some(({ from }) => isAmong(point, from)) ? "piece chosen" : "piece", () => choose(point));
  }
  for (const each of own) each.to.forEach((point) => spot(point, "offered", () => byHand(() => made(each, point))));
  for (const each of all.filter(({ move }) => isHinted(move)).slice(0, 1)) {
    each.from.forEach((point) => spot(point, "chosen", () => choose(point)));
    each.to.forEach((point) => spot(point, "offered hint", () => byHand(() => made(each, point))));
  }
  byId("spots")?.remove();
  picture.appendChild(group).id = "spots";
}

function choose(point) {
  chosen = point;
  showSpots();
}

// Where the move is made by a key, the piece stays in hand.
function made(gesture, point, staysInHand = false) {
  chosen = staysInHand ? point : null;
  return { move: gesture.move };
}

// The move that way, if only one piece has any; or else that of the piece in hand. Of several, the shortest.
function byKey(key) {
  const all = gestures().filter((gesture) => gesture.key === key);
  const own = all.filter(({ from }) => isAmong(chosen, from));
  const isClear = all.every(({ move, from }) => move === all[0].move || isAmong(from[0], all[0].from));
  const reach = ({ from, to }) => (from[0] ? Math.hypot(to[0][0] - from[0][0], to[0][1] - from[0][1]) : 0);
  const [gesture] = (own.length ? own : isClear ? all : []).sort((one, other) => reach(one) - reach(other));
  if (!gesture && all.length) say(found.status, "Several pieces can go that way: click one first");
  return gesture && made(gesture, gesture.to[0], own.length > 0);
}

// Tools

function goTo(number) {
  chosen = null;
  byHand(() => (found.levels?.[number()] ? { level: number() } : null));
}

function playOn() {
  const version = found.boardVersion;
  isPlayingOut = found.status === "alive";
  showTools();
  const isStillWanted = () => isPlayingOut && found.boardVersion === version;
  setTimeout(() => act(() => isStillWanted() && { move: found.hint }), 2 * SLIDE_TIME);
}

async function copy() {
  const { text } = await post("/text", {});
  Object.assign(byId("copied"), { value: text, hidden: false }).select();
  await navigator.clipboard?.writeText(text).catch(() => {}); // it is then still there to copy by hand
}

async function download() {
  const { text } = await post("/text", { pack: true });
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: `${found.title} levels.txt` }).click();
}

const ACTIONS = {
  undo: () => byHand(() => ({ undo: 1 })),
  restart: () => byHand(() => ({ undo: board.made.length + 1 })),
  rescue: () => byHand(() => found.fatal && { undo: board.made.length + 1 - found.fatal }),
  hint: () => {
    wantsHint = true;
    show(found);
  },
  finish: () => {
    isPlayingOut = !isPlayingOut;
    show(found);
  },
  paint: () => byHand(() => ({ painting: !board.isPainting })),
  revert: () => byHand(() => ({ revert: true })),
  copy,
  download,
};
const KEYS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right", x: "action" };
Object.assign(KEYS, { w: "up", s: "down", a: "left", d: "right" });
const SHORTCUTS = {
  z: ACTIONS.undo,
  r: ACTIONS.restart,
  h: ACTIONS.hint,
  n: () => goTo(() => found.number + 1),
  p: () => goTo(() => found.number - 1),
};

for (const [id, action] of Object.entries(ACTIONS)) byId(id).onclick = action;
document.onkeydown = (event) => {
  const name = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const key = KEYS[name] ?? (name === " " && event.target.tagName !== "BUTTON" && "action");
  if ((!key && !SHORTCUTS[name]) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (key) byHand(() => byKey(key));
  else SHORTCUTS[name]();
};
watch();
