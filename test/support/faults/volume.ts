import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const SIZE = '640M';
const isRoot = process.getuid() === 0;
const NEW_NAMESPACE = [...(isRoot ? [] : ['--map-root-user']), '--mount'];

export const canMount = spawnSync('unshare', [...NEW_NAMESPACE, 'true']).status === 0;
/** ext4 on a loop device, which needs root, rather than tmpfs. */
export const isBlockDevice = Boolean(process.env.TEST_LOOP_DEVICE);

/** A small file system at `folder`, mounted in a namespace that ends with the test. `wrapper` runs a command in it. */
export async function createVolume() {
  const home = mkdtempSync(join(tmpdir(), 'crawlbook-test-'));
  const [folder, image] = [join(home, 'volume'), join(home, 'image')];
  mkdirSync(folder);
  const holder = spawn('unshare', [...NEW_NAMESPACE, 'sh', '-c', 'echo ready; exec cat']);
  await once(holder.stdout, 'data');
  const asUser = isRoot ? [] : ['--user', '--preserve-credentials'];
  const wrapper = ['nsenter', `--target=${holder.pid}`, ...asUser, '--mount', `--wd=${process.cwd()}`];
  const run = (...command) => execFileSync(wrapper[0], [...wrapper.slice(1), ...command]);
  /** How this process reaches a path in the volume. */
  const reach = (...path) => join(`/proc/${holder.pid}/root`, folder, ...path);

  // A long commit interval leaves unwritten all that nobody flushed.
  const mountImage = () => run('mount', '-o', 'loop,commit=600', image, folder);
  if (isBlockDevice) {
    run('mkfs.ext4', '-q', '-m', '0', '-N', '100000', '-E', 'lazy_itable_init=0,lazy_journal_init=0', image, SIZE);
    mountImage();
  } else run('mount', '-t', 'tmpfs', '-o', `size=${SIZE}`, 'tmpfs', folder);

  let fillers = 0;
  return {
    folder,
    wrapper,
    reach,
    /** Takes all but so many bytes of the free space. */
    fill(leftBytes = 0) {
      const { bavail, bsize } = statfsSync(reach());
      const filler = reach(`filler-${fillers++}`);
      const most = bavail * bsize - Math.max(leftBytes, 8 * 1024 ** 2);
      if (most > 0) execFileSync('fallocate', ['--length', String(most), filler]);
      // The service may be writing too, so the last bytes are taken by writing until that fails.
      if (leftBytes === 0) spawnSync('dd', ['if=/dev/zero', `of=${filler}`, 'oflag=append', 'conv=notrunc', 'bs=4k']);
    },
    free() {
      while (fillers > 0) rmSync(reach(`filler-${--fillers}`), { force: true });
    },
    /** Keeps only what has reached the block device, as a power cut does. Nothing may be using the volume. */
    dropUnwritten() {
      run('cp', '--sparse=always', image, `${image}.cut`);
      run('umount', folder);
      run('mv', `${image}.cut`, image);
      mountImage();
    },
    async dispose() {
      holder.stdin.end();
      await once(holder, 'exit');
      rmSync(home, { recursive: true });
    },
  };
}
