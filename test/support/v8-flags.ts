/**
 * A test's process ends before V8 earns back most of its optimizing and collecting, so these put both off. Older Nodes
 * refuse some of them. They must be on the command line: set later, the first crashes PGlite.
 */
export const V8_FLAGS =
  parseInt(process.versions.node) < 26
    ? []
    : [
        '--no-wasm-inlining',
        '--invocation-count-for-maglev=2000',
        '--invocation-count-for-turbofan=30000',
        '--no-flush-bytecode',
        '--no-parallel-scavenge',
        '--min-semi-space-size=32',
        '--initial-old-space-size=512',
      ];
