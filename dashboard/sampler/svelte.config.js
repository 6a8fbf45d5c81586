import { svelteConfig } from '../app-config.js';

export default svelteConfig({
  output: 'dist/sampler-dashboard',
  files: { lib: '../src/lib', assets: '../static', appTemplate: '../src/app.html' },
});
