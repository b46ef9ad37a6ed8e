// The peers: what a capable programmer would write in plain JavaScript. Each runs in the page and returns
// its milliseconds.

/**
 * Q-learning or SARSA on a grid with typed arrays, ties broken at random. A run lasts `steps` moves, or else `episodes`
 * episodes, after each of which it gathers the return and the RMS error with their spreads.
 */
export function tdLoop({ rows, slip, stepReward, alpha, epsilon, isSarsa, runs = 1, steps = Infinity, episodes = Infinity }) {
  const [width, map] = [rows[0].length, rows.join("")];
  const start = map.indexOf("S");
  const next = new Int32Array(4 * map.length);
  const reward = new Float64Array(4 * map.length);
  const ends = Uint8Array.from(map, (cell) => "G+-".includes(cell));
  for (let pair = 0; pair < next.length; pair++) {
    const [from, action] = [pair >> 2, pair & 3];
    const [x, y] = [(from % width) + [0, 1, 0, -1][action], Math.floor(from / width) + [-1, 0, 1, 0][action]];
    const to = (rows[y]?.[x] ?? "#") === "#" ? from : y * width + x;
    next[pair] = map[to] === "C" ? start : to;
    reward[pair] = { C: -100, "+": 1 + stepReward, "-": stepReward - 1 }[map[to]] ?? stepReward;
  }
  const q = new Float64Array(next.length);
  const sums = new Float64Array(Number.isFinite(episodes) ? 4 * episodes : 0);
  const exact = new Float64Array(map.length);
  function highest(state) {
    let best = q[4 * state];
    for (let other = 1; other < 4; other++) if (q[4 * state + other] > best) best = q[4 * state + other];
    return best;
  }
  function choose(state) {
    if (Math.random() < epsilon) return (Math.random() * 4) | 0;
    let action = 0;
    let best = q[4 * state];
    let ties = 1;
    for (let other = 1; other < 4; other++) {
      const value = q[4 * state + other];
      if (value > best) {
        best = value;
        action = other;
        ties = 1;
      } else if (value === best && Math.random() * ++ties < 1) action = other;
    }
    return action;
  }
  function gather(episode, earned) {
    let squares = 0;
    for (let state = 0; state < exact.length; state++) squares += (highest(state) - exact[state]) ** 2;
    sums[4 * episode] += earned;
    sums[4 * episode + 1] += earned * earned;
    sums[4 * episode + 2] += Math.sqrt(squares / exact.length);
    sums[4 * episode + 3] += squares / exact.length;
  }
  function learn(count) {
    q.fill(0);
    let state = start;
    let action = choose(start);
    let earned = 0;
    for (let step = 0, episode = 0; step < count && episode < episodes; step++) {
      let move = action;
      if (slip > 0) {
        const luck = Math.random();
        if (luck < 2 * slip) move = (action + (luck < slip ? 1 : 3)) & 3;
      }
      const to = next[4 * state + move];
      const promised = isSarsa && !ends[to] ? choose(to) : -1;
      const future = ends[to] ? 0 : isSarsa ? q[4 * to + promised] : highest(to);
      q[4 * state + action] += alpha * (reward[4 * state + move] + future - q[4 * state + action]);
      earned += reward[4 * state + move];
      if (ends[to] && sums.length > 0) {
        gather(episode++, earned);
        earned = 0;
      }
      state = ends[to] ? start : to;
      action = promised < 0 ? choose(state) : promised;
    }
  }
  learn(1e5);
  const started = performance.now();
  for (let run = 0; run < runs; run++) learn(steps);
  return performance.now() - started;
}
