<!-- @component The bar, the page and the footer of a signed-in app. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { shell } from '$lib/messages/shell';
  import LanguageSwitch from './LanguageSwitch.svelte';
  import Logo from './Logo.svelte';

  interface Props {
    links: { href: string; label?: () => string }[];
    /** The `href` of the link that the open page belongs to. */
    current: string | undefined;
    tools: Snippet;
    children: Snippet;
  }
  let { links, current, tools, children }: Props = $props();
</script>

<a class="skip card" href="#content">{shell.skip()}</a>
<header>
  <div class="bar page-width">
    <Logo />
    <nav aria-label={shell.navigation()}>
      {#each links as { href, label } (href)}
        {#if label}<a {href} aria-current={href === current ? 'true' : undefined}>{label()}</a>{/if}
      {/each}
    </nav>
    <div class="row tools">
      <LanguageSwitch />
      {@render tools()}
    </div>
  </div>
</header>
<main id="content" class="stack page-width">{@render children()}</main>
<footer class="small muted page-width">{shell.timeZone()}</footer>

<style>
  .page-width {
    max-width: 1320px;
    margin: 0 auto;
    padding-inline: clamp(12px, 3vw, 32px);
  }
  header {
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }
  .bar {
    display: flex;
    align-items: center;
    gap: 4px 24px;
    padding-block: 10px;
  }
  nav {
    display: flex;
    flex-wrap: wrap;
    gap: 2px;
  }
  nav a {
    padding: 6px 8px;
    border-radius: var(--radius-small);
    color: var(--muted);
    font-weight: 500;
    white-space: nowrap;
    text-decoration: none;
    outline-offset: -2px;
  }
  nav a:hover,
  nav a[aria-current] {
    background: var(--subtle);
    color: var(--text);
  }
  .tools {
    flex: none;
    margin-left: auto;
  }
  main {
    padding-top: 24px;
  }
  footer {
    padding-block: 24px;
  }
  .skip {
    position: absolute;
    top: -4rem;
    left: 8px;
    padding: 8px 12px;
  }
  .skip:focus {
    top: 8px;
  }
  @media (width < 1080px) {
    .bar {
      flex-wrap: wrap;
    }
    nav {
      order: 1;
      width: 100%;
    }
    nav a {
      padding-inline: 7px;
    }
  }
</style>
