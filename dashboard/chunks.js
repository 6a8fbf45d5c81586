// Left to itself, the bundler makes a file for each set of pages that share a module, so that one page takes about a
// hundred requests. This joins what is loaded together anyway.
import { inRepository } from './app-config.js';

const ROUTES = inRepository('dashboard/src/routes/');
const FRAME = ['+layout.ts', '+layout.svelte', '+error.svelte', '(app)/+layout.ts', '(app)/+layout.svelte'];
const OVERVIEW = ['(app)/+page.svelte'];

const isLibrary = (id) => id.includes('/node_modules/');

/** These modules and all that they import. A library's index imports all of it, used or not, so it is not followed. */
function importsOf(ids, graph) {
  const reached = new Set(ids);
  for (const id of reached)
    if (!isLibrary(id)) graph.getModuleInfo(id).importedIds.forEach((next) => reached.add(next));
  return reached;
}

const needsPlot = (id, graph) => [...importsOf([id], graph)].some((other) => other.includes('/@observablehq/plot/'));

/** Takes what these route files import. What draws with Plot is kept apart, since many pages do without it. */
function joining(files, name, { withPlot = false } = {}) {
  let reached;
  return (id, graph) => {
    reached ??= importsOf(
      files.map((file) => ROUTES + file),
      graph,
    );
    if (!reached.has(id) || isLibrary(id) || id.startsWith(ROUTES)) return null;
    return needsPlot(id, graph) === withPlot ? name : null;
  };
}

export const fewerChunks = () => ({
  name: 'fewer-chunks',
  applyToEnvironment: ({ name }) => name === 'client',
  outputOptions: (options) => ({
    ...options,
    codeSplitting: {
      // A module goes to the first group that takes it, so the overview loads nothing that it does not use.
      // The bundler adds to each group the libraries that it needs.
      groups: [
        { name: joining(FRAME, 'frame') },
        { name: joining(OVERVIEW, 'widgets') },
        { name: joining(OVERVIEW, 'charts', { withPlot: true }) },
        { name: 'more-widgets', test: /\/dashboard\/src\/lib\/(ui|messages)\//, minShareCount: 10 },
      ],
    },
  }),
});
