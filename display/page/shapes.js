// The shapes of shapes.py as SVG. Words from a replay only ever become text nodes.

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const paint = ({ fill, stroke, width }) => ({
  fill: fill ?? "none",
  ...(stroke && { stroke, "stroke-width": width, "stroke-linejoin": "round", "stroke-linecap": "round" }),
});
const disc = ({ centre: [cx, cy], radius }) => ({ cx, cy, r: radius });

// Inside the map, so that an exported picture has them too.
const gradients = svg("defs");

function fading(fill) {
  const id = `glow-${fill.slice(1)}`;
  if (!gradients.querySelector(`#${id}`)) {
    const stops = [0, 0.2, 0.4, 0.6, 0.8, 1].map((offset) =>
      svg("stop", { offset, "stop-color": fill, "stop-opacity": (1 - offset) ** 2 }));
    gradients.append(svg("radialGradient", { id }, ...stops));
  }
  return `url(#${id})`;
}

const HALO = { stroke: colour("background"), "paint-order": "stroke", "stroke-linejoin": "round" };
const DRAW = {
  Polygon: (shape) => svg("polygon", { points: shape.points, ...paint(shape) }),
  Line: (shape) => svg("polyline", { points: shape.points, ...paint(shape) }),
  Circle: (shape) => svg("circle", { ...disc(shape), ...paint(shape) }),
  Glow: (shape) => svg("circle", { ...disc(shape), fill: fading(shape.fill) }),
  Text: ({ at: [x, y], text, size, fill, anchor, halo, bold }) => svg("text", {
    x, y, fill, dy: "0.36em", "font-size": size, "text-anchor": anchor, "font-weight": bold ? 700 : 500,
    ...(halo && { ...HALO, "stroke-width": size / 3.5 }),
  }, text),
};

function drawShape(shape) {
  const node = DRAW[shape.kind](shape);
  if (shape.tip) node.dataset.tip = shape.tip;
  return node;
}
