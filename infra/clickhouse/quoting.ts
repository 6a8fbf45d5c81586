// For the places in a statement where no parameter can be bound.

export const quotedName = (name: string): string => `\`${name.replace(/[\\`]/g, '\\$&')}\``;

export const literal = (value: string | number | null): string =>
  typeof value === 'string' ? `'${value.replace(/[\\']/g, '\\$&')}'` : String(value ?? 'NULL');
