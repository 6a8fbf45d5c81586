import { extname } from 'node:path';
import { htmlPage } from './recipe/files.js';

const TYPES = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.md': 'text/markdown; charset=utf-8',
  '.txt': 'text/plain',
  '.xml': 'application/xml',
  '.gz': 'application/gzip',
  '.pdf': 'application/pdf',
  '.png': 'image/png',
  '.gif': 'image/gif',
  '.svg': 'image/svg+xml',
};
export const file = (name, body) => ({
  status: 200,
  headers: { 'content-type': TYPES[extname(name)] ?? 'application/octet-stream' },
  body,
});
export const redirect = (location) => ({ status: 302, headers: { location } });
export const NOT_FOUND = {
  ...file('404.html', '<!doctype html><title>404 Not Found</title><h1>Not Found</h1>'),
  status: 404,
};
export const json = (value, status = 200) => ({ ...file('reply.json', JSON.stringify(value)), status });
export const script = (text) => file('script.js', text);

export const page = (language, title, body, status = 200) => ({
  ...file('page.html', htmlPage(language, title, body)),
  status,
});
export const each = (items, markupOf) => items.map(markupOf).join('');
export const paragraphsOf = (texts) => each(texts, (text) => `<p>${text}</p>`);
