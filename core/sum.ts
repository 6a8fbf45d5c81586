export const sumOf = <Item>(items: readonly Item[], valueOf: (item: Item) => number): number =>
  items.reduce((total, item) => total + valueOf(item), 0);

export const sum = (values: readonly number[]): number => sumOf(values, (value) => value);
