export const ruleSetPath = (id: string): string => `/rule-sets/${encodeURIComponent(id)}`;
