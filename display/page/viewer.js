// Shows one frame of one point of view, and the controls that choose them.

const SECONDS_PER_TURN = 1.2;
const SPEEDS = [1, 2, 4];

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];

function html(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

const packed = new Blob([Uint8Array.from(atob($("#show").textContent), (byte) => byte.charCodeAt(0))]);
const show = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
const lastTurn = show.views[0].length - 1;
const state = { view: 0, turn: 0, speed: 0, timer: null, markGraphs: [] };

const draw = (numbers) => numbers.map((number) => drawShape(show.shapes[number]));
const drawBadge = (seat) => draw(show.badges[seat]);
const icon = (nodes) => svg("svg", { viewBox: "-18 -18 36 36", "aria-hidden": true }, ...nodes);

const map = $("#map");
const pieces = svg("g");
map.setAttribute("viewBox", `0 0 ${show.size.join(" ")}`);
map.setAttribute("font-family", getComputedStyle(document.body).fontFamily);
map.style.setProperty("--width", `${show.size[0]}px`);
map.append(gradients, svg("g", {}, ...draw(show.backdrop)), pieces);
for (const slot of $$("[data-badge]")) slot.append(icon(drawBadge(slot.dataset.badge)));
for (const slot of $$("[data-symbol]")) slot.append(icon(draw(show.symbols[slot.dataset.symbol])));

function goTo(turn) {
  state.turn = Math.min(Math.max(turn, 0), lastTurn);
  const frame = show.views[state.view][state.turn];
  pieces.replaceChildren(...draw(frame.shapes));
  $("#heading").textContent = frame.heading;
  $("#timeline").value = state.turn;
  $("#tip").hidden = true;
  $$("#standings li").forEach((row, seat) => {
    const [summary, out] = frame.standings[seat];
    row.querySelector("p").textContent = summary;
    row.classList.toggle("out", out);
  });
  document.body.classList.toggle("ended", state.turn === lastTurn);
  state.markGraphs.forEach((mark) => mark(state.turn));
  tell(frame.entries);
}

function tell(entries) {
  const nodes = entries.flatMap(([topic, seat, text, table], index) => {
    const words = [html("i", seat === null ? "" : icon(drawBadge(seat))), html("span", text)];
    const rows = table.map((row, number) => html("tr", ...row.map((cell) => html(number ? "td" : "th", cell))));
    const entry = rows.length ? html("details", html("summary", ...words), html("table", ...rows)) : html("p", ...words);
    return topic === entries[index - 1]?.[0] ? [entry] : [html("h3", topic), entry];
  });
  const quiet = state.turn ? "Nothing stirs." : "Press play, or step with the arrow keys.";
  $("#account").replaceChildren(...(nodes.length ? nodes : [html("em", quiet)]));
  $("#account details")?.setAttribute("open", "");
}

function lookFrom(view) {
  state.view = view;
  $$("#views button").forEach((button, index) => button.setAttribute("aria-pressed", index === view));
  state.markGraphs = $$("#graphs figure").map((figure) => {
    const rows = show.views[view].map((frame) => frame.measures[figure.firstChild.textContent]);
    return drawGraph(figure.lastChild, rows, show.colours, drawBadge, stopAt);
  });
  goTo(state.turn);
}

function setPlaying(playing) {
  clearInterval(state.timer);
  const advance = () => (state.turn + 1 < lastTurn ? goTo : stopAt)(state.turn + 1);
  state.timer = playing ? setInterval(advance, (1000 * SECONDS_PER_TURN) / SPEEDS[state.speed]) : null;
  $("#play").setAttribute("aria-pressed", playing);
}

function stopAt(turn) {
  setPlaying(false);
  goTo(turn);
}

function togglePlaying() {
  if (state.turn === lastTurn) goTo(0);
  setPlaying(!state.timer);
}

async function exportPicture() {
  const [width, height] = show.size.map((side) => Math.round(2 * side));
  const picture = new Image(width, height);
  picture.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(map))}`;
  await picture.decode();
  const canvas = Object.assign(html("canvas"), { width, height });
  const pen = canvas.getContext("2d");
  pen.fillStyle = colour("background");
  pen.fillRect(0, 0, width, height);
  pen.drawImage(picture, 0, 0, width, height);
  Object.assign(html("a"), { href: canvas.toDataURL(), download: `turn-${state.turn}.png` }).click();
}

function showTip({ target, clientX, clientY }) {
  const tip = $("#tip");
  tip.textContent = target.dataset.tip ?? "";
  tip.hidden = !tip.textContent;
  tip.style.left = `${Math.max(Math.min(clientX + 14, innerWidth - tip.offsetWidth - 8), 0)}px`;
  tip.style.top = `${Math.max(Math.min(clientY + 18, innerHeight - tip.offsetHeight - 8), 0)}px`;
}

const KEYS = {
  ArrowLeft: () => stopAt(state.turn - 1),
  ArrowRight: () => stopAt(state.turn + 1),
  Home: () => stopAt(0),
  End: () => stopAt(lastTurn),
  " ": togglePlaying,
  ...show.views.map((_, view) => () => lookFrom(view)),
};
document.onkeydown = (event) => {
  if (!Object.hasOwn(KEYS, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
};
// Some browsers would also press the focused button when the space bar comes up.
document.onkeyup = (event) => event.key !== " ";

$("#back").onclick = KEYS.ArrowLeft;
$("#forward").onclick = KEYS.ArrowRight;
$("#play").onclick = togglePlaying;
$("#timeline").oninput = ({ target }) => stopAt(target.valueAsNumber);
$("#export").onclick = exportPicture;
$("#zoom").onclick = ({ target }) => target.setAttribute("aria-pressed", map.classList.toggle("zoomed"));
$("#speed").onclick = ({ target }) => {
  state.speed = (state.speed + 1) % SPEEDS.length;
  target.textContent = `${SPEEDS[state.speed]}×`;
  setPlaying(Boolean(state.timer));
};
$$("#views button").forEach((button, view) => (button.onclick = KEYS[view]));
map.onpointermove = map.onpointerdown = showTip;
map.onmouseleave = () => ($("#tip").hidden = true);

lookFrom(0);
