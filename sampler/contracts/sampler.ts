// The sampler's API. Every list is `pageOf(item)`, and every error has the shape of `errorSchema`.
export * from './api/claims.ts';
export * from './api/domains.ts';
export * from './api/fields.ts';
export * from './api/session.ts';
export * from './api/status.ts';
