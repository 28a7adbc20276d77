// Turns clicks on squares into a move. The legal moves, with their routes, come from the server.

const throwOf = (move) => move.throw.toSorted((a, b) => a - b).join("+");

// A challenge or a pass names no square, so no click can make it.
export const isSpoken = ({ move, player }) => move.startsWith(player) && !/\d/.test(move.slice(player.length));

const endOf = (route) => route.squares.at(-1);

function passesThrough(route, path) {
  let at = 0;
  return route.squares[0] === path[0] && path.slice(1).every((key) => {
    at = [...route.squares, route.leads_to].indexOf(key, at + 1);
    return at >= 0;
  });
}

// `picture` has the board, the position and the legal moves. `areLegal` asks the server about other moves.
export function createPicker({ board, position, moves }, game, areLegal) {
  const squares = new Map(board.squares.map(([key, x, y, label], at) => [key, { x, y, label, at }]));
  const throws = [...new Set(moves.map(throwOf))].filter(Boolean);
  const hasDice = throws.length > 0;
  let path = [];
  let thrown = "";
  // The squares to which the piece can go on from the last one clicked, and whether it may stop there.
  let onward = [];
  let isComplete = false;

  const allowed = () => moves.filter((move) => !thrown || throwOf(move) === thrown);
  const withRoute = (test) => allowed().filter((move) => !isSpoken(move) && move.routes.some(test));
  const passing = (keys) => withRoute((route) => passesThrough(route, keys));
  const routesThrough = (keys) => passing(keys).flatMap((move) => move.routes).filter((route) => passesThrough(route, keys));

  // Of several pieces on one square, the one of the player who is due.
  function ownerOf(key) {
    const owners = position.pieces.filter(([square]) => square === key).map(([, owner]) => owner);
    return owners.includes(position.turn) ? position.turn : owners[0];
  }

  // A click is on the square where the piece ends, or else on the foot of its ladder.
  function ending(keys) {
    const stopping = (stopOf) => withRoute((route) => passesThrough(route, keys) && stopOf(route) === keys.at(-1));
    const exact = hasDice ? [] : withRoute((route) => keys.length > 2 && `${route.squares}` === `${keys}`);
    return [exact, stopping((route) => route.leads_to ?? endOf(route)), stopping(endOf)].find((found) => found.length > 0) ?? [];
  }

  function leapsAnOpponent(keys) {
    const [from, to] = keys.slice(-2).map((key) => squares.get(key));
    return position.pieces.some(([key, owner]) => {
      const { x, y } = squares.get(key);
      const isInLine = (x - from.x) * (to.y - from.y) === (y - from.y) * (to.x - from.x);
      return owner !== ownerOf(keys[0]) && isInLine && (x - from.x) * (x - to.x) + (y - from.y) * (y - to.y) < 0;
    });
  }

  // The clicks as they would be written, legal or not. Null if that needs the throw.
  function written(keys) {
    // With dice, a piece is moved by its owner. In other games anybody's piece may be moved by whoever is due.
    const mover = (hasDice ? ownerOf(keys[0]) : position.turn) ?? 0;
    const labels = keys.map((key) => board.labels?.[mover][squares.get(key).at] ?? squares.get(key).label);
    if (game.is_pdn) return labels.join(game.has_captures && (keys.length > 2 || leapsAnOpponent(keys)) ? "x" : "-");
    if (hasDice && !thrown) return null;
    const namesOnlyTheEnd = moves.some(({ move }) => move.includes("->"));
    return [board.players[mover].id, thrown, namesOnlyTheEnd ? `-> ${labels.at(-1)}` : labels.join("-")].filter(Boolean).join(" ");
  }

  // A legal move lists one of its routes, so the server is asked about the others.
  async function onwardFrom(keys) {
    const routes = routesThrough(keys.slice(0, 1));
    if (hasDice || routes.every((route) => route.squares.length < 3)) return [];
    const listed = routesThrough(keys).filter((route) => route.squares.lastIndexOf(keys.at(-1)) < route.squares.length - 1).map(endOf);
    const others = [...new Set(routes.map(endOf))].filter((key) => key !== keys.at(-1) && (game.has_captures || !keys.includes(key)));
    const answers = await areLegal(others.map((key) => written([...keys, key])));
    return [...listed, ...others.filter((key, at) => answers[at])];
  }

  function select(keys) {
    [path, onward, isComplete] = [keys, [], false];
    return {};
  }

  // Plays the one move that ends so. Several are left to choose from.
  function finish(keys) {
    const ends = ending(keys);
    if (ends.length > 1 || ends[0]?.routes.length > 1) {
      [path, onward, isComplete] = [keys, [], true];
      return {};
    }
    const move = ends[0]?.move ?? written(keys);
    select([]);
    return move === null ? { needsThrow: true } : { move };
  }

  // Gives {move} to play, a {draft} of one that may go on, or {needsThrow}. Else only the choice changes.
  async function click(key) {
    const longer = [...path, key];
    const between = [...path.slice(0, -1), key, path.at(-1)];
    const isPiece = ownerOf(key) !== undefined && moves.some((move) => move.routes.length > 0);
    const starts = passing([key]).length > 0;
    if (key === path.at(-1)) return path.length > 1 && !isComplete ? finish(path) : select([]);
    if (isComplete && ending(between).length > 0) return finish(between);
    if (path.length === 0 || isComplete) return select(isPiece || starts ? [key] : []);
    const isOnRoute = onward.includes(key) || (hasDice ? ending : passing)(longer).length > 0;
    if (!isOnRoute && (starts || (isPiece && ownerOf(key) === ownerOf(path[0])))) return select([key]);
    onward = await onwardFrom(longer);
    if (onward.length === 0) return finish(longer);
    path = longer;
    return { draft: written(longer) };
  }

  function choices() {
    if (path.length === 0) return allowed();
    if (isComplete) return ending(path);
    return withRoute((route) => passesThrough(route, path) || (route.squares[0] === path[0] && onward.includes(endOf(route))));
  }

  function highlights() {
    const routes = choices().filter((move) => !isSpoken(move)).flatMap((move) => move.routes);
    const marked = path.length === 0 ? routes.map((route) => [route.squares[0], "movable"])
      : routes.filter((route) => route.squares[0] === path[0]).map((route) => [endOf(route), "target"]);
    return Object.fromEntries([...marked, ...path.map((key) => [key, "selected"])]);
  }

  // The piece stays chosen, so the throw and the piece may come in either order.
  function chooseThrow(dice) {
    thrown = dice === thrown ? "" : dice;
    select(path.slice(0, 1));
  }

  return { throws, click, choices, highlights, chooseThrow, thrown: () => thrown };
}
