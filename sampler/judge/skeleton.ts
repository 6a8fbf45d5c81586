import { SKELETON_FEATURES, type SkeletonFeature } from '../contracts/judgement.ts';
import { attributeOf, backgroundOf, ownText, type HtmlElement } from './html.ts';
import { isContent, mentionsSide, type Region } from './regions.ts';

const MOUNT_ID =
  /^(?:_*(?:app|root|next|nuxt|gatsby|svelte|application|content|main|view|outlet|mount)|(?:app|react|vue|q|main|page)[-_]?(?:app|root|container|content|mount))$/i;
const MOUNT_TAGS = new Set(['main', 'article', 'app-root', 'router-view', 'router-outlet']);
const MOUNT_ATTRIBUTES = new Set(['ng-view', 'ui-view', 'data-reactroot', 'data-v-app']);
const MEDIA_TAGS = new Set(['img', 'video', 'audio', 'iframe', 'form']);
const FRAMEWORK_ID = /^(?:__next|__nuxt|___gatsby|__docusaurus|q-app)$/;
const FRAMEWORK_ATTRIBUTE = /^(?:data-(?:reactroot|v-|server-rendered|sveltekit|svelte|hk)|ng-|_ngcontent|v-cloak|q:)/;
const STATE = /__(?:NEXT_DATA|NUXT|NUXT_DATA|INITIAL_STATE|PRELOADED_STATE|APOLLO_STATE)__|__next_f|__remixContext/;
const LOADING =
  /^(?:loading(?: \p{L}+){0,3}|please wait|正在加载.{0,6}|.{0,4}(?:加载中|載入中|加載中)|读取中|请稍[候后等]|読み込み中|読込中|ロード中|로딩 ?중|불러오는 중)(?:です|입니다)?[\s.…。!！]*$/iu;
const SCRIPT_NOTICE = /enable|require|need|turn on|without|disabled|启用|开启|啟用|需要|有効|必要|활성화|필요/i;
/** Fewer words than this are no page yet. */
const SHELL_WORDS = 10;

/** Dots or nothing after "loading": a heading such as "Loading data" is content. */
export const isPlaceholder = (text: string): boolean =>
  text.length < 60 && LOADING.test(text) && !/^loading \P{P}+$/iu.test(text) && !mentionsSide(text);

const isMount = (element: HtmlElement): boolean =>
  MOUNT_TAGS.has(element.tagName) ||
  element.attrs.some(({ name }) => MOUNT_ATTRIBUTES.has(name)) ||
  (['div', 'section'].includes(element.tagName) && MOUNT_ID.test(attributeOf(element, 'id') ?? ''));

/** Follows the extractor through a page and notes the signs of a shell. */
export class SkeletonFinder {
  private readonly found = new Set<SkeletonFeature>();
  /** Grows with each piece of content, so an element was empty if it is unchanged on leaving. */
  private pieces = 0;

  seeText(value: string): void {
    const text = value.trim();
    if (!text) return;
    if (isPlaceholder(text)) this.found.add('loading_placeholder');
    else this.pieces++;
    if (/\{\{ ?[\w$.]{1,60} ?[|}]/.test(text)) this.found.add('template_syntax');
  }

  /** Returns what to call on leaving the element. */
  enter(element: HtmlElement, region: Region): () => void {
    const tag = element.tagName;
    const id = attributeOf(element, 'id') ?? '';
    if (
      FRAMEWORK_ID.test(id) ||
      tag === 'astro-island' ||
      element.attrs.some(({ name }) => FRAMEWORK_ATTRIBUTE.test(name))
    ) {
      this.found.add('framework_marker');
    }
    if (tag === 'script' && STATE.test(id + ownText(element).slice(0, 2000))) this.found.add('state_blob');
    if (tag === 'noscript') this.seeNoscript(ownText(element));
    if (MEDIA_TAGS.has(tag) || backgroundOf(element) || tag === 'pre' || tag === 'code') this.pieces++;

    const before = this.pieces;
    return () => {
      if (!isContent(region) || this.pieces > before) return;
      if (isMount(element)) this.found.add('empty_mount');
      else if (tag.includes('-')) this.found.add('empty_custom_element');
    };
  }

  private seeNoscript(text: string): void {
    if (/javascript|자바스크립트/i.test(text) && SCRIPT_NOTICE.test(text)) this.found.add('noscript_notice');
  }

  features(page: { words: number; hasScripts: boolean }): SkeletonFeature[] {
    if (!page.hasScripts) return [];
    if (page.words < SHELL_WORDS) this.found.add('scripts_without_text');
    return SKELETON_FEATURES.filter((feature) => this.found.has(feature));
  }
}
