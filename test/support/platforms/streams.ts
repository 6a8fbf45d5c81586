// Real media for a video that comes in several formats, made by ffmpeg.
import { execFileSync, spawnSync } from 'node:child_process';

const FRAGMENTED_MP4 = ['-t', '1', '-f', 'mp4', '-movflags', 'frag_keyframe+empty_moov', '-'];
const SOUND = ['-f', 'lavfi', '-i', 'sine'];
const picture = (width, height) => ['-f', 'lavfi', '-i', `testsrc2=size=${width}x${height}:rate=1`];
const encode = (...inputs) => execFileSync('ffmpeg', ['-v', 'error', ...inputs.flat(), ...FRAGMENTED_MP4]);

const silent = (itag, width, height) => ({
  ...{ itag, width, height, mimeType: 'video/mp4; codecs="avc1.4d401f"' },
  bytes: encode(picture(width, height)),
});

/** As on YouTube, only the smallest picture comes with its sound. */
export const STREAMS = {
  p1080: silent(137, 1920, 1080),
  p720: silent(136, 1280, 720),
  sound: { itag: 140, mimeType: 'audio/mp4; codecs="mp4a.40.2"', bytes: encode(SOUND) },
  p360: {
    ...{ itag: 18, width: 640, height: 360, mimeType: 'video/mp4; codecs="avc1.42001E, mp4a.40.2"' },
    bytes: encode(picture(640, 360), SOUND),
  },
};

/** What ffmpeg finds in a file, such as `1280x720 with sound`. */
export function contentsOf(path) {
  const { stderr } = spawnSync('ffmpeg', ['-hide_banner', '-i', path], { encoding: 'utf8' });
  return `${/Video: .*, (\d+x\d+)/.exec(stderr)?.[1]} ${stderr.includes('Audio: ') ? 'with' : 'without'} sound`;
}
