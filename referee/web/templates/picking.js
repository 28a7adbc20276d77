// Turns clicks on squares into a move. The legal moves, with their routes, come from the server.

const throwOf = (move) => move.throw.toSorted((a, b) => a - b).join("+");

function passesThrough(route, path) {
  let at = 0;
  return route.squares[0] === path[0] && path.slice(1).every((key) => {
    at = [...route.squares, route.leads_to].indexOf(key, at + 1);
    return at >= 0;
  });
}

// `picture` has the board, the position and the legal moves.
export function createPicker({ board, position, moves }, { isPdn, hasCaptures }) {
  const counted = board.labels?.[position.counting];
  const squares = new Map(board.squares.map(([key, x, y, label], at) => [key, { x, y, label: counted?.[at] ?? label }]));
  const owners = new Map(position.pieces.map(([key, owner]) => [key, owner]));
  const throws = [...new Set(moves.map(throwOf))].filter(Boolean);
  let path = [];
  let thrown = "";
  let isComplete = false;

  const allowed = () => moves.filter((move) => !thrown || throwOf(move) === thrown);
  const withRoute = (test) => allowed().filter((move) => move.routes.some(test));
  const passing = (keys) => withRoute((route) => passesThrough(route, keys));
  const stopping = (keys, stopOf) => withRoute((route) => passesThrough(route, keys) && stopOf(route) === keys.at(-1));

  // A click is on the square where the piece ends, or else on the foot of its ladder.
  function ending(keys) {
    const exact = stopping(keys, (route) => route.leads_to ?? route.squares.at(-1));
    return exact.length > 0 ? exact : stopping(keys, (route) => route.squares.at(-1));
  }

  function leapsAnOpponent(keys) {
    const [from, to] = keys.slice(-2).map((key) => squares.get(key));
    return [...owners].some(([key, owner]) => {
      const { x, y } = squares.get(key);
      const isInLine = (x - from.x) * (to.y - from.y) === (y - from.y) * (to.x - from.x);
      return owner !== owners.get(keys[0]) && isInLine && (x - from.x) * (x - to.x) + (y - from.y) * (y - to.y) < 0;
    });
  }

  // The clicks as they would be written, though they make no legal move. Null if that takes more.
  function written(keys) {
    const labels = keys.map((key) => squares.get(key).label);
    if (isPdn) return labels.join(hasCaptures && (keys.length > 2 || leapsAnOpponent(keys)) ? "x" : "-");
    if (throws.length > 0 && !thrown) return null;
    const model = allowed().find(({ move, routes }) => routes.length === 1 && /(?:\w-|-> )\w+$/.test(move));
    return model?.move.replace(/\w+(?:-\w+)+$/, labels.join("-")).replace(/-> \w+$/, `-> ${labels.at(-1)}`) ?? null;
  }

  // Gives {move} to play, {draft} to offer in the input, or {isStuck}. Else only the choice changes.
  function click(key) {
    const longer = [...path, key];
    const starts = passing([key]).length > 0;
    isComplete = false;
    if (path.length === 1 && path[0] === key) {
      path = [];
    } else if (path.length > 0 && ending(longer).length === 1 && ending(longer)[0].routes.length === 1) {
      return { move: ending(longer)[0].move };
    } else if (path.length > 0 && passing(longer).length > 0) {
      path = longer;
      isComplete = ending(longer).length > 0;
      return { draft: isComplete ? null : written(longer) };
    } else if (path.length === 0 || starts || (owners.has(key) && owners.get(key) === owners.get(path[0]))) {
      path = starts || owners.has(key) ? [key] : [];
    } else {
      const move = written(longer);
      path = [];
      return move === null ? { isStuck: true } : { move };
    }
    return {};
  }

  const choices = () => (path.length === 0 ? allowed() : (isComplete ? ending : passing)(path));

  function highlights() {
    const routes = choices().flatMap((move) => move.routes);
    const marked = path.length === 0 ? routes.map((route) => [route.squares[0], "movable"])
      : routes.filter((route) => passesThrough(route, path)).map((route) => [route.squares.at(-1), "target"]);
    return Object.fromEntries([...marked, ...path.map((key) => [key, "selected"])]);
  }

  function chooseThrow(dice) {
    thrown = dice === thrown ? "" : dice;
    path = [];
  }

  return { throws, click, choices, highlights, chooseThrow, thrown: () => thrown, clear: () => { path = []; } };
}
