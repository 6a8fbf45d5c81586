import { svelteConfig } from '../../dashboard/app-config.js';

export default svelteConfig({
  output: 'dist/sampler-dashboard',
  files: {
    lib: '../../dashboard/src/lib',
    assets: '../../dashboard/static',
    appTemplate: '../../dashboard/src/app.html',
  },
});
