import { resolve } from 'node:path';

export default {
  output: 'export',
  trailingSlash: true,
  images: { unoptimized: true },
  turbopack: { root: resolve('../..') },
  typescript: { ignoreBuildErrors: true },
  // Unless agentUpgrade is off, a build asks the registry for newer versions.
  experimental: { cpus: 1, agentUpgrade: false },
};
