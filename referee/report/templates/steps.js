// Turns a game's frames into a tree of steps. A step is one frame of a line: a position, and the
// move made in it. A frame has its pieces as changes from the frame before it, and a variation's
// first frame from the frame that it hangs on.

import { ruleName, t } from "./words.js";

function linkSteps(line, parent) {
  const steps = [];
  for (const frame of line.frames) {
    const step = { frame, steps, index: steps.length, parent, source: steps.at(-1) ?? parent };
    steps.push(step);
    step.variations = (frame.variations ?? []).map((variation) => linkSteps(variation, step));
  }
  return { ...line, steps };
}

export const lineOf = (line) => linkSteps(line, null);

export const allSteps = (line) =>
  line.steps.flatMap((step) => [step, ...step.variations.flatMap(allSteps)]);

export function positionAt(step) {
  const frames = [];
  for (let earlier = step; earlier; earlier = earlier.source) frames.push(earlier.frame);
  const pieces = new Map();
  for (const frame of frames.reverse()) {
    for (const piece of frame.remove ?? []) pieces.delete(JSON.stringify(piece));
    for (const piece of frame.add ?? []) pieces.set(JSON.stringify(piece), piece);
  }
  const { turn, counting, notes, clocks } = step.frame;
  return { pieces: [...pieces.values()], turn, counting, notes, clocks };
}

const inRole = (role, routes = []) => routes.map((route) => ({ route, role }));

// Returns a step's arrows. At a claim, the announced move is drawn in place of the game's next one,
// unless that is a foul.
export const arrowsAt = ({ frame, claim }) => [
  ...inRole("allowed", frame.allowed),
  ...inRole("announced", claim?.routes),
  ...(frame.foul ? inRole("foul", frame.routes) : inRole("move", claim ? [] : frame.routes)),
];

// Returns the steps that start in the same position: the game's own, and then its variations'.
const branchesOf = (step) => [
  step,
  ...step.variations.flatMap(({ steps }) => steps.slice(0, 1).flatMap(branchesOf)),
];

export function nextVariation(step) {
  let root = step;
  while (root.index === 0 && root.parent) root = root.parent;
  const branches = branchesOf(root);
  return branches[branches.indexOf(step) + 1];
}

// Returns the moment of a step in words, such as "after move 14, White".
export function momentOf(step) {
  const place = step.steps[step.index - 1]?.frame.place;
  return place ? t("after {place}", { place }) : t("at the start");
}

function sentenceAt(step) {
  const { place, move, foul, is_doubtful: isDoubtful } = step.frame;
  if (step.claim && !foul)
    return move !== undefined && t("The game went on with {move}.", { move });
  if (move === undefined)
    return step.index > 0 && t("The last position, {moment}.", { moment: momentOf(step) });
  if (isDoubtful)
    return t("Before {place}: {move}, which cannot be ruled on ({rule}).", {
      place,
      move,
      rule: ruleName(foul),
    });
  if (foul)
    return t("Before {place}: {move}, which breaks {rule}.", { place, move, rule: ruleName(foul) });
  return t("Before {place}: {move}.", { place, move });
}

export function captionAt(step) {
  return [
    step.parent && t("In a variation."),
    step.frame.is_set_up && t("The position was set up anew."),
    step.claim && t("The position of the claim, {moment}.", { moment: momentOf(step) }),
    step.claim?.move && t("The arrow is the move announced, {move}.", { move: step.claim.move }),
    sentenceAt(step),
    step.frame.is_conflicting &&
      !step.frame.foul &&
      t("This is one of the moves that contradict each other."),
  ]
    .filter(Boolean)
    .join(" ");
}
