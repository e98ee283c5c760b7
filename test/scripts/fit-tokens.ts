// Fits src/tokens/weights.json and prints its error on groups that the fit did not see.
// Usage: npm run fit-tokens -- token-counts.jsonl.gz
import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { countFeatures, FEATURE_COUNT, FEATURE_NAMES } from '../../src/tokens/features.js';

const FOLDS = 8;
const PAIR_PENALTY = 0.01;
const NAMED_PENALTY = 1e-5;
const MEMORY_FILE_WEIGHT = 4;

const [corpus] = process.argv.slice(2);
if (!corpus) throw new Error('Name the corpus: npm run fit-tokens -- token-counts.jsonl.gz');
const texts = gunzipSync(readFileSync(corpus))
  .toString()
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const groups = [...new Set(texts.map((row) => row.group))];
for (const row of texts) {
  row.features = countFeatures(row.text).slice();
  row.fold = groups.indexOf(row.group) % FOLDS;
  row.label = row.kind === 'markdown' && row.basis === 'reconstruction' ? 'memory files' : row.kind;
}

/** Ridge regression on relative error, by coordinate descent so that named weights can be kept from going negative. */
function fitWeights(rows, family) {
  const gram = Array.from({ length: FEATURE_COUNT }, () => new Float64Array(FEATURE_COUNT));
  const target = new Float64Array(FEATURE_COUNT);
  for (const { features, tokens, label } of rows) {
    // Short texts are noisy, so they weigh less than their relative error would say.
    const weight = (label === 'memory files' ? MEMORY_FILE_WEIGHT : 1) / (tokens[family] + 300) ** 2;
    const present = [...features.keys()].filter((at) => features[at]);
    for (const i of present) {
      target[i] += weight * features[i] * tokens[family];
      for (const j of present) gram[i][j] += weight * features[i] * features[j];
    }
  }
  const weights = new Float64Array(FEATURE_COUNT);
  for (let pass = 0; pass < 3000; pass++) {
    for (let i = 0; i < FEATURE_COUNT; i++) {
      const isNamed = i < FEATURE_NAMES.length;
      let rest = target[i];
      for (let j = 0; j < FEATURE_COUNT; j++) if (j !== i) rest -= gram[i][j] * weights[j];
      const best = rest / (gram[i][i] + (isNamed ? NAMED_PENALTY : PAIR_PENALTY));
      weights[i] = isNamed ? Math.max(0, best) : best;
    }
  }
  return [...weights].map((weight) => Math.round(weight * 1000));
}

const percentile = (values, share) =>
  `${(100 * values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]).toFixed(1)}%`;
const fitted = {};
for (const [family, name] of [
  ['v3', 'older'],
  ['v4.7', 'newer'],
]) {
  const rows = texts.filter((row) => row.tokens[family]);
  const errors = {};
  for (let fold = 0; fold < FOLDS; fold++) {
    const weights = fitWeights(
      rows.filter((row) => row.fold !== fold),
      family,
    );
    for (const row of rows.filter((held) => held.fold === fold)) {
      const estimate = weights.reduce((sum, weight, at) => sum + weight * row.features[at], 0) / 1000;
      errors[row.label] ??= [];
      errors[row.label].push(Math.abs(estimate / row.tokens[family] - 1));
    }
  }
  console.log(`${name} tokenizer, ${FOLDS}-fold cross-validation by group`);
  console.table(
    Object.entries(errors).map(([kind, all]) => ({
      kind,
      texts: all.length,
      median: percentile(all, 0.5),
      p95: percentile(all, 0.95),
    })),
  );
  fitted[name] = fitWeights(rows, family);
}
writeFileSync(new URL('../../src/tokens/weights.json', import.meta.url), `${JSON.stringify(fitted)}\n`);
