// node build.js CORPUS: writes CORPUS/built/NAME for every app, taking its prose from CORPUS/debian.
import { join } from 'node:path';
import { APPS } from './app-list.js';
import { buildFrameworks } from './build-frameworks.js';
import { bundleFramework } from './bundle.js';
import { contentIn } from './content.js';
import { writeApp } from './write-app.js';
import { writeShippedApps } from './write-shipped-apps.js';

const corpus = process.argv[2];
const built = join(corpus, 'built');
const content = Object.fromEntries(
  ['zh', 'en', 'ja', 'ko'].map((language) => [language, contentIn(join(corpus, 'debian'), language)]),
);

for (const framework of new Set(APPS.map((app) => app.framework))) {
  const bundle = await bundleFramework(framework);
  for (const app of APPS.filter((other) => other.framework === framework)) {
    await writeApp(join(built, app.name), app, bundle, content[app.language]);
  }
}
writeShippedApps(built, content);
await buildFrameworks(built, content);
