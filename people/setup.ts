// MOVED
export * from './manage-users.ts';
