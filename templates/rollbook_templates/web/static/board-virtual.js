// Virtual trials, drawn at random with each outcome's exact chance. They live in this page, and are never sent anywhere.
const BATCH = 10_000;
const MOST_PRESSES = 100;
const SPACING = 1.04; // between the points of a path

export function createVirtual() {
  let made = [];
  let presses = 0;
  let madeFor = "";
  const kindOf = (parts) => JSON.stringify(parts.map((part) => [part.title, part.labels]));

  function keepIfSame(parts) {
    if (kindOf(parts) !== madeFor) [made, presses, madeFor] = [[], 0, kindOf(parts)];
  }

  function add(parts) {
    presses += 1;
    parts.forEach((part, place) => {
      made[place] ??= { n: 0, sums: part.labels.map(() => 0), found: 0, tried: 0, path: [] };
      (part.chart === "curve" ? addRuns : addTrials)(part, made[place]);
      note(made[place], true);
    });
  }

  function of(part, place) {
    if (!made[place]) return null;
    const { n, sums, path } = made[place];
    const { chances, expected } = part.ours.theory;
    if (part.chart === "curve") return { n, path, values: sums.map((sum) => sum / n), theory: { expected } };
    return { n, path, values: sums, theory: { expected: chances.map((chance) => chance * n) } };
  }

  return { add, of, keepIfSame, presses: () => presses, isFull: () => presses >= MOST_PRESSES };
}

function note(made, isLast = false) {
  const before = made.path[made.path.length - 1]?.[0] ?? 0;
  if (made.tried > before * (isLast ? 1 : SPACING)) made.path.push([made.tried, made.found / made.tried]);
}

function addTrials(part, made) {
  const { chances } = part.ours.theory;
  for (let trial = 0; trial < BATCH; trial += 1) {
    let bar = 0;
    for (let rest = Math.random(); bar < chances.length - 1 && rest >= chances[bar]; bar += 1) rest -= chances[bar];
    made.sums[bar] += 1;
    made.found += part.closing.bars.includes(bar);
    made.tried = made.n += 1;
    note(made);
  }
}

// Whole runs, with ten times a batch of dice among them.
function addRuns(part, made) {
  for (let run = 0; run < (10 * BATCH) / part.start; run += 1) {
    let left = part.start;
    made.n += 1;
    made.sums[0] += left;
    for (let throws = 1; left && throws < made.sums.length; throws += 1) {
      const thrown = left;
      for (let die = 0; die < thrown; die += 1) left -= Math.random() < part.closing.chance;
      made.sums[throws] += left;
      made.found += thrown - left;
      made.tried += thrown;
      note(made);
    }
  }
}
