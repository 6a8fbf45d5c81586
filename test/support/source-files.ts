import { readdirSync, readFileSync } from 'node:fs';

/** The TypeScript files of these top-level folders, by default of all that the server's build compiles. */
export const sourceFiles = (folders = JSON.parse(readFileSync('tsconfig.json')).include) =>
  folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`))
    .filter((path) => path.endsWith('.ts') && !path.startsWith('sampler/pages/'))
    .map((path) => ({ path, text: readFileSync(path, 'utf8') }));
