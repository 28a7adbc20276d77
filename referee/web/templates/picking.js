// Turns clicks on squares into a move. The legal moves, with their routes, come from the server.

const throwOf = (move) => move.throw.toSorted((a, b) => a - b).join("+");

// Returns whether a move names no square, as a challenge or a pass, so that no click can make it.
export const isSpoken = ({ move, player }) =>
  move.startsWith(player) && !/\d/.test(move.slice(player.length));

const endOf = (route) => route.squares.at(-1);

function passesThrough(route, path) {
  let at = 0;
  return (
    route.squares[0] === path[0] &&
    path.slice(1).every((key) => {
      at = [...route.squares, route.leads_to].indexOf(key, at + 1);
      return at >= 0;
    })
  );
}

// Returns the picker, which keeps the clicks made so far in one position. `picture` has the board,
// the position and the legal moves. `checkTries` asks the server about other moves.
export function createPicker({ board, position, moves }, game, checkTries) {
  const squares = new Map(
    board.squares.map(([key, x, y, label], at) => [key, { x, y, label, at }]),
  );
  const throws = [...new Set(moves.map(throwOf))].filter(Boolean);
  const hasDice = throws.length > 0;
  let path = [];
  // This is the owner of the piece on the path's first square.
  let holder;
  let thrown = "";
  // The piece can go on to the `onward` squares. If the path `isComplete`, it ends several moves,
  // and the user must choose one.
  let onward = [];
  let isComplete = false;

  const allowed = () => moves.filter((move) => !thrown || throwOf(move) === thrown);
  const clickable = () => allowed().filter((move) => !isSpoken(move));
  // Returns who makes the move. With dice, a piece is moved by its owner. In other games whoever is
  // due may move any piece.
  const mover = () => (hasDice ? holder : undefined) ?? position.turn ?? 0;
  const withRoute = (test) =>
    clickable().filter(
      ({ player, routes }) =>
        (!hasDice || player === board.players[mover()].id) && routes.some(test),
    );
  const movesThrough = (keys) => withRoute((route) => passesThrough(route, keys));
  const movesAlong = (keys) => withRoute((route) => `${route.squares}` === `${keys}`);
  const routesThrough = (keys) =>
    movesThrough(keys)
      .flatMap((move) => move.routes)
      .filter((route) => passesThrough(route, keys));

  // Returns the owners of the pieces on a square, with the player who is due first.
  const ownersOf = (key) =>
    position.pieces
      .filter(([square]) => square === key)
      .map(([, owner]) => owner)
      .sort((one, other) => (other === position.turn) - (one === position.turn));

  // Returns the legal moves that end with these clicks. The last click is on the square where the
  // piece ends, or else on the foot of its ladder.
  function movesEndingWith(keys) {
    const stopping = (stopOf) =>
      withRoute((route) => passesThrough(route, keys) && stopOf(route) === keys.at(-1));
    const exact = hasDice ? [] : movesAlong(keys);
    return (
      [exact, stopping((route) => route.leads_to ?? endOf(route)), stopping(endOf)].find(
        (found) => found.length > 0,
      ) ?? []
    );
  }

  function leapsAnOpponent(keys) {
    const [from, to] = keys.slice(-2).map((key) => squares.get(key));
    return position.pieces.some(([key, owner]) => {
      const { x, y } = squares.get(key);
      const isInLine = (x - from.x) * (to.y - from.y) === (y - from.y) * (to.x - from.x);
      const isBetween = (x - from.x) * (x - to.x) + (y - from.y) * (y - to.y) < 0;
      return owner !== holder && isInLine && isBetween;
    });
  }

  // Returns the clicks as a written move, legal or not, or null if that needs the throw.
  function spellClicks(keys) {
    const labels = keys
      .map((key) => squares.get(key))
      .map(({ at, label }) => board.labels?.[mover()][at] ?? label);
    if (game.is_pdn)
      return labels.join(
        game.has_captures && (keys.length > 2 || leapsAnOpponent(keys)) ? "x" : "-",
      );
    if (hasDice && !thrown) return null;
    const namesOnlyTheEnd = moves.some(({ move }) => move.includes("->"));
    const way = namesOnlyTheEnd ? `-> ${labels.at(-1)}` : labels.join("-");
    return [board.players[mover()].id, thrown, way].filter(Boolean).join(" ");
  }

  // Returns the squares to which the piece can go on after these clicks. A legal move lists only
  // one of its routes, so the server is asked about the others.
  async function onwardFrom(keys) {
    const routes = routesThrough(keys.slice(0, 1));
    if (hasDice || routes.every((route) => route.squares.length < 3)) return [];
    const listed = routesThrough(keys)
      .filter((route) => route.squares.lastIndexOf(keys.at(-1)) < route.squares.length - 1)
      .map(endOf);
    const others = [...new Set(routes.map(endOf))].filter(
      (key) => key !== keys.at(-1) && (game.has_captures || !keys.includes(key)),
    );
    const answers = await checkTries(others.map((key) => spellClicks([...keys, key])));
    return [...listed, ...others.filter((key, at) => answers[at].is_legal)];
  }

  function select(keys) {
    [path, onward, isComplete] = [keys, [], false];
    return {};
  }

  function takeUp(key, owner) {
    holder = owner;
    return select([key]);
  }

  // Returns whether the clicks name every square of a legal route that is not the listed one.
  async function isOtherWholeRoute(keys) {
    if (hasDice || keys.length < 3 || movesAlong(keys).length > 0) return false;
    const [answer] = await checkTries([spellClicks(keys)]);
    return answer.is_whole;
  }

  // Plays the route that the clicks spell, or else the one move that ends so.
  // Several are left to choose from.
  async function finish(keys) {
    const ends = (await isOtherWholeRoute(keys)) ? [] : movesEndingWith(keys);
    if (ends.length > 1 || ends[0]?.routes.length > 1) {
      [path, onward, isComplete] = [keys, [], true];
      return {};
    }
    const move = ends[0]?.move ?? spellClicks(keys);
    select([]);
    return move === null ? { needsThrow: true } : { move };
  }

  // Picks another piece on the square that is held: the one that was hit, or else the next.
  function takeOtherPiece(key, hit) {
    const owners = ownersOf(key);
    const owner = hit ?? owners[owners.indexOf(holder) + 1];
    return owner === undefined || owner === holder ? select([]) : takeUp(key, owner);
  }

  // Takes a click on a square. `hit` is the owner of the piece under the pointer, if there is one.
  // Returns a {move} to play, or {needsThrow}, or {} if only the selection has changed.
  async function click(key, hit) {
    const longer = [...path, key];
    const between = [...path.slice(0, -1), key, path.at(-1)];
    const owner = hit ?? ownersOf(key)[0];
    const isPiece = owner !== undefined && moves.some((move) => move.routes.length > 0);
    const starts = clickable().some(({ routes }) => routes.some((way) => way.squares[0] === key));
    if (key === path.at(-1) && path.length === 1) return takeOtherPiece(key, hit);
    if (key === path.at(-1)) return isComplete ? select([]) : finish(path);
    if (isComplete && movesEndingWith(between).length > 0) return finish(between);
    if (path.length === 0 || isComplete) return isPiece || starts ? takeUp(key, owner) : select([]);
    const isOnRoute =
      onward.includes(key) || (hasDice ? movesEndingWith : movesThrough)(longer).length > 0;
    const isOtherPiece = !isOnRoute && (starts || (isPiece && owner === holder));
    // A capture may pass over the square on which it began.
    if (isOtherPiece && key !== path[0]) return takeUp(key, owner);
    onward = await onwardFrom(longer);
    if (isOtherPiece && onward.length === 0) return takeUp(key, owner);
    if (onward.length === 0) return finish(longer);
    path = longer;
    return {};
  }

  function choices() {
    if (path.length === 0) return allowed();
    if (isComplete) return movesEndingWith(path);
    return withRoute(
      (route) =>
        passesThrough(route, path) ||
        (route.squares[0] === path[0] && onward.includes(endOf(route))),
    );
  }

  function highlights() {
    const routes = choices()
      .filter((move) => !isSpoken(move))
      .flatMap((move) => move.routes);
    const marked =
      path.length === 0
        ? routes.map((route) => [route.squares[0], "movable"])
        : routes
            .filter((route) => route.squares[0] === path[0])
            .map((route) => [endOf(route), "target"]);
    return Object.fromEntries([...marked, ...path.map((key) => [key, "selected"])]);
  }

  // Chooses a throw, or clears it. The piece stays chosen, so the two may come in either order.
  function chooseThrow(dice) {
    thrown = dice === thrown ? "" : dice;
    select(path.slice(0, 1));
  }

  return {
    throws,
    click,
    choices,
    highlights,
    chooseThrow,
    thrown: () => thrown,
    held: () => path.length > 0 && [path[0], holder],
    halfMove: () => (path.length > 1 && !isComplete ? spellClicks(path) : null),
  };
}
