import { sum } from './sums';

/** Whole numbers in the proportions of `weights` that add up to `total`. Equal shares if all weights are 0. */
export function apportion(total: number, weights: number[]): number[] {
  const weightSum = sum(weights);
  let weightSoFar = 0;
  let given = 0;
  return weights.map((weight, index) => {
    weightSoFar += weight;
    const share =
      Math.round(total * (weightSum > 0 ? weightSoFar / weightSum : (index + 1) / weights.length)) - given;
    given += share;
    return share;
  });
}
