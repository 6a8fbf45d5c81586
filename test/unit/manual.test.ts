import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const pagesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.md'))
    .map((path) => join(folder, path));
const proseOf = (page) => readFileSync(page, 'utf8').replace(/^```.*?^```$/gms, '');

/** A page's relative links, each with its file as a path from the project's root. */
function linksOf(page) {
  return [...proseOf(page).matchAll(/\]\((?![a-z]+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    page,
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page) {
  return [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

test('every relative link and anchor in the READMEs and the manual resolves', () => {
  const links = ['README.md', 'README.zh.md', ...pagesIn('docs'), ...pagesIn('examples')].flatMap(linksOf);
  expect(links.filter(({ anchor }) => anchor).length).toBeGreaterThan(50);
  const isBroken = ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  expect(links.filter(isBroken)).toEqual([]);
});

test('the index links to every page of the manual', () => {
  const listed = ['docs/README.md', ...linksOf('docs/README.md').map(({ file }) => file)];
  expect(listed).toEqual(expect.arrayContaining(pagesIn('docs')));
});
