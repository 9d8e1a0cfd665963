// js-framework-benchmark's nine operations, on examples/table.

const label = (row) => `tr:nth-child(${row}) .label a`;

// Each has the clicks that prepare a sample, and the click that is timed.
export const OPERATIONS = [
  ["create 1,000 rows", ["#clear"], "#run"],
  ["replace 1,000 rows", ["#run"], "#run"],
  ["update every 10th row", ["#run"], "#update"],
  ["select a row", ["#run", label(5)], label(2)],
  ["swap two rows", ["#run"], "#swaprows"],
  ["remove a row", ["#run"], "tr:nth-child(4) .remove span"],
  ["create 10,000 rows", ["#clear"], "#runlots"],
  ["append 1,000 rows", ["#run"], "#add"],
  ["clear 1,000 rows", ["#run"], "#clear"],
];

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
