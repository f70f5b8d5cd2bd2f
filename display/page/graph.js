// One measure over a whole game, a line for each seat.

// `rows[turn][seat]` is null where the point of view does not know. Returns a function that marks a turn.
function drawGraph(canvas, rows, colours, drawBadge, goTo) {
  const width = canvas.parentNode.clientWidth;
  const plot = { left: 28, right: width - 8, top: 10, bottom: 96 };
  const most = rows.flat().reduce((high, value) => Math.max(high, value ?? 0), 1);
  const step = (plot.right - plot.left) / Math.max(rows.length - 1, 1);
  const x = (turn) => plot.left + step * turn;
  const y = (value) => plot.bottom - ((plot.bottom - plot.top) * value) / most;
  const axes = [...new Set([0, Math.round(most / 2), most])].flatMap((value) => [
    svg("path", { class: "axis", d: `M${plot.left} ${y(value)}H${plot.right}` }),
    svg("text", { x: plot.left - 7, y: y(value), dy: "0.35em" }, value.toLocaleString("en", { notation: "compact" })),
  ]);
  const lines = rows[0].map((_, seat) => svg("polyline", {
    points: rows.flatMap((row, turn) => (row[seat] === null ? [] : [x(turn), y(row[seat])])),
    ...paint({ stroke: colours[seat], width: 1.6 }),
  }));
  const now = svg("g");
  canvas.setAttribute("viewBox", `0 0 ${width} 104`);
  canvas.replaceChildren(...axes, ...lines, now);
  canvas.onclick = ({ clientX, clientY }) => {
    const point = new DOMPoint(clientX, clientY).matrixTransform(canvas.getScreenCTM().inverse());
    goTo(Math.round((point.x - plot.left) / step));
  };
  return (turn) => now.replaceChildren(
    svg("path", { class: "now", d: `M${x(turn)} ${plot.top - 4}V${plot.bottom + 4}` }),
    ...rows[turn].flatMap((value, seat) => value === null ? [] :
      svg("g", { transform: `translate(${x(turn)} ${y(value)}) scale(0.36)` }, ...drawBadge(seat))),
  );
}
