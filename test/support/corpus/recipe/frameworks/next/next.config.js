import { resolve } from 'node:path';

export default {
  output: 'export',
  trailingSlash: true,
  images: { unoptimized: true },
  turbopack: { root: resolve('../..') },
  typescript: { ignoreBuildErrors: true },
  experimental: { cpus: 1 },
};
