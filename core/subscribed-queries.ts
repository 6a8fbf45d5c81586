// How much of a saved query goes into a digest or an alert. No zod, so that the dashboard can state the same limits.
export const MAX_DIGEST_QUERIES = 5;

/** Chats refuse a long message, so a table also ends before the row that would take its text past `bytes`. */
export const TABLE_LIMITS = { rows: 10, columns: 6, cellCharacters: 80, bytes: 2000 };
