import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { compile } from 'svelte/compiler';
import { compileScript, parse } from 'vue/compiler-sfc';

const components = (isServer) => ({
  name: 'components',
  setup({ onLoad }) {
    onLoad({ filter: /\.svelte$/ }, ({ path }) => ({
      contents: compile(readFileSync(path, 'utf8'), { generate: isServer ? 'server' : 'client' }).js.code,
    }));
    onLoad({ filter: /\.vue$/ }, ({ path }) => ({
      contents: compileScript(parse(readFileSync(path, 'utf8')).descriptor, {
        id: 'app',
        isProd: true,
        inlineTemplate: true,
        templateOptions: { ssr: isServer },
      }).content,
    }));
  },
});

/** The framework's production script for the browser, and its `prerender(props)`. */
export async function bundleFramework(framework) {
  const common = {
    bundle: true,
    jsx: 'automatic',
    jsxImportSource: framework === 'react' ? 'react' : 'preact',
    conditions: ['production'],
    define: { 'process.env.NODE_ENV': '"production"' },
  };
  const client = await build({
    ...common,
    stdin: {
      contents: `import { boot } from './boot.js'; import { mount } from './${framework}-client'; boot(mount);`,
      resolveDir: resolve('apps'),
    },
    plugins: [components(false)],
    format: 'esm',
    minify: true,
    write: false,
  });
  // A site of web components has ordinary HTML on its static pages.
  const renderer = framework === 'lit' ? 'preact' : framework;
  const outfile = resolve(`${framework}-server.cjs`);
  await build({
    ...common,
    entryPoints: [`./apps/${renderer}-server`],
    plugins: [components(true)],
    platform: 'node',
    outfile,
  });
  return { script: client.outputFiles[0].text, prerender: createRequire(import.meta.url)(outfile).prerender };
}
