// Draws routes as arrows. Each role has its own shape, so that they read in black and white and no
// arrow has a player's colour.

import { svg } from "./dom.js";

const HEAD = 34;
const RIM = 33;
// A lane is how far to the side of its route an arrow runs. An arrow takes the first lane in which
// it hides nothing.
const LANES = [0, 25, -25, 46, -46];
// A route that goes back over its own way cannot keep to the middle.
const TWO_WAY_LANES = [14, 36, -36];
const CLEARANCE = 20;

// Returns the corners of an arrowhead at the second point, and the base at which the shaft ends.
function arrowhead([fromX, fromY], [x, y]) {
  const angle = Math.atan2(y - fromY, x - fromX);
  const back = (length, turn) => [
    x - length * Math.cos(angle + turn),
    y - length * Math.sin(angle + turn),
  ];
  return { base: back(HEAD * 0.8, 0), corners: [[x, y], back(HEAD, 0.5), back(HEAD, -0.5)] };
}

// Shortens a route to the rim of the piece at its end, which would hide the arrowhead.
function shortenToRim(points) {
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const share = RIM / Math.hypot(x - fromX, y - fromY);
  return [...points.slice(0, -1), [x + (fromX - x) * share, y + (fromY - y) * share]];
}

export function arrowThrough(points, classes, attributes = {}) {
  const { base, corners } = arrowhead(points.at(-2), points.at(-1));
  const line = [...points.slice(0, -1), base].join(" ");
  return svg(
    "g",
    { class: `arrow ${classes}`, ...attributes },
    svg("polyline", { class: "casing", points: line }),
    svg("polygon", { class: "head", points: corners.join(" ") }),
    svg("polyline", { class: "shaft", points: line }),
  );
}

function ringAt([cx, cy], classes, attributes) {
  return svg(
    "g",
    { class: `arrow ${classes}`, ...attributes },
    ["casing", "shaft"].map((part) => svg("circle", { class: part, cx, cy, r: 45 })),
  );
}

// Returns the points moved to the right of the route by `lane`, also where the route turns back.
function shiftToLane(points, lane) {
  const normal = ([x, y], [nextX, nextY]) =>
    [y - nextY, nextX - x].map((part) => part / Math.hypot(nextX - x, nextY - y));
  const normals = points.slice(1).map((point, at) => normal(points[at], point));
  return points.flatMap(([x, y], at) => {
    const [[inX, inY], [outX, outY]] = [
      normals[at - 1] ?? normals[at],
      normals[at] ?? normals[at - 1],
    ];
    const straightness = 1 + inX * outX + inY * outY;
    const moved = (byX, byY) => [x + lane * byX, y + lane * byY];
    if (straightness < 0.5) return [moved(inX, inY), moved(outX, outY)];
    return [moved((inX + outX) / straightness, (inY + outY) / straightness)];
  });
}

const legsOf = (points) => points.slice(1).map((point, at) => [points[at], point]);

// Returns whether two straight legs run side by side, too near to be told apart.
function legsOverlap([[x, y], [endX, endY]], other) {
  const length = Math.hypot(endX - x, endY - y);
  const [alongX, alongY] = [(endX - x) / length, (endY - y) / length];
  const along = other.map(([atX, atY]) => (atX - x) * alongX + (atY - y) * alongY);
  const isNear = other.every(
    ([atX, atY]) => Math.abs((atY - y) * alongX - (atX - x) * alongY) < CLEARANCE,
  );
  return (
    isNear && Math.min(length, Math.max(...along)) - Math.max(0, Math.min(...along)) > CLEARANCE
  );
}

// Returns an arrow's points, in the lane where it covers fewest of the legs already `drawn`.
function chooseLane(middles, drawn) {
  const ways = legsOf(middles).map((leg) => leg.map(String).sort().join());
  // A square's number is at its top left, so the other side is tried first.
  const [[x, y], [endX, endY]] = middles.slice(-2);
  const side = endX - x >= endY - y ? 1 : -1;
  const lanes = (new Set(ways).size < ways.length ? TWO_WAY_LANES : LANES).map((lane) =>
    shiftToLane(middles, side * lane),
  );
  const covered = lanes.map(
    (points) =>
      legsOf(points).filter((leg) => drawn.some((other) => legsOverlap(leg, other))).length,
  );
  return lanes[covered.indexOf(Math.min(...covered))];
}

// Returns the arrows, with the role "legal-part" for the legal half of a foul that moves two
// pieces.
export function withLegalParts(arrows) {
  const isPartly = arrows.some(({ route, role }) => role === "foul" && route.is_written);
  return arrows.map(({ route, role }) => ({
    route,
    role: isPartly && role === "foul" && !route.is_written ? "legal-part" : role,
  }));
}

function drawCross([x, y], key) {
  const d = `M${x - 13} ${y - 11}l32 32m0-32l-32 32`;
  return svg(
    "g",
    { class: "taken", "data-taken": key },
    ["casing", "shaft"].map((part) => svg("path", { class: part, d })),
  );
}

function drawRoute(centres, occupied, { route, role }, drawn) {
  const squares = route.squares.filter((key, at, all) => centres.has(key) && key !== all[at - 1]);
  if (squares.length === 0) return [];
  const classes = route.is_written ? `${role} written` : role;
  const attributes = { "data-route": squares.join(" ") };
  const middles = squares.map((key) => centres.get(key));
  const points = middles.length > 1 ? chooseLane(middles, drawn) : middles;
  drawn.push(...legsOf(points));
  const ending = (way, key) => (occupied.has(key) ? shortenToRim(way) : way);
  return [
    points.length === 1
      ? ringAt(points[0], classes, attributes)
      : arrowThrough(ending(points, squares.at(-1)), classes, attributes),
    centres.has(route.leads_to) &&
      arrowThrough(
        ending([points.at(-1), centres.get(route.leads_to)], route.leads_to),
        `${role} carried`,
        { "data-leads-to": route.leads_to },
      ),
  ];
}

// Returns the arrows of the allowed moves, and then those of what was played.
export function drawArrows(centres, pieces, arrows) {
  const occupied = new Set(pieces.map(([key]) => key));
  // What was played keeps to the middle, and lies on top. Allowed moves may have a route in common.
  const played = withLegalParts(arrows).filter(({ role }) => role !== "allowed");
  const allowed = new Map(
    arrows
      .filter(({ role }) => role === "allowed")
      .map((arrow) => [arrow.route.squares.join(), arrow]),
  );
  // The shorter ones get the outer lanes, where their heads are clear.
  const longestFirst = [...allowed.values()].sort(
    (one, other) => other.route.squares.length - one.route.squares.length,
  );
  const drawn = [];
  const [above, below] = [played, longestFirst].map((some) =>
    some.map((arrow) => drawRoute(centres, occupied, arrow, drawn)),
  );
  return [below, above];
}

// Returns a cross for each piece that the played move captures.
export const drawTaken = (centres, arrows) =>
  arrows
    .filter(({ role }) => role !== "allowed")
    .flatMap(({ route }) => route.taken ?? [])
    .map((key) => drawCross(centres.get(key), key));
