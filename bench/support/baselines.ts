// The two usual shortcuts for deciding whether a site needs a browser.
import { parse } from 'parse5';

const UNSEEN = new Set(['head', 'script', 'style', 'noscript']);

function textLength(node) {
  if (node.nodeName === '#text') return node.value.replace(/\s/g, '').length;
  if (UNSEEN.has(node.nodeName)) return 0;
  // A template's content is how an open shadow root is written out.
  return ((node.content ?? node).childNodes ?? []).reduce((sum, child) => sum + textLength(child), 0);
}

function decodeRaw(bytes) {
  const charset = /<meta[^>]*charset=["']?([\w-]+)/i.exec(Buffer.from(bytes).toString('latin1'))?.[1];
  return new TextDecoder(charset ?? 'utf-8').decode(bytes);
}

/** Mount points, hydration marks and state of the common frameworks, and custom elements. */
const FRAMEWORK_MARKER =
  /\bid=["']?(root|app|__next|__nuxt|___gatsby|svelte|swagger-ui)["'\s>]|data-reactroot|data-v-app|data-server-rendered|ng-version|__NEXT_DATA__|__NUXT__|__INITIAL_STATE__|data-sveltekit|<!--\[-->|<[a-z]+-[a-z-]+[^<>]*><\//;

export async function inspectHomePage(domain, render) {
  const rendered = await render(`http://${domain}/`, true);
  // From where the browser ended up, so that a meta refresh is not held against a baseline.
  const raw = decodeRaw((await render(rendered.finalUrl, false)).body);
  const renderedLength = textLength(parse(new TextDecoder().decode(rendered.body)));
  return {
    lengthRatio: textLength(parse(raw)) / Math.max(renderedLength, 1),
    hasMarker: FRAMEWORK_MARKER.test(raw),
  };
}
