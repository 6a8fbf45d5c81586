<!-- @component Tabs as links, so each has an address. `segmented` is the small form for a filter. -->
<script lang="ts">
  interface Props {
    label: string;
    tabs: { label: string; href: string; current: boolean }[];
    variant?: 'line' | 'segmented';
  }
  let { label, tabs, variant = 'line' }: Props = $props();

  // On a phone the current tab may lie beyond the edge. scrollIntoView would move the page too.
  function reveal(tab: HTMLElement) {
    const nav = tab.parentElement;
    if (!nav) return;
    const overhang = tab.getBoundingClientRect().right - nav.getBoundingClientRect().right;
    if (overhang > 0) nav.scrollLeft += overhang;
  }
</script>

<nav class={variant} aria-label={label} data-sveltekit-noscroll data-sveltekit-keepfocus>
  {#each tabs as tab (tab.href)}
    <a href={tab.href} aria-current={tab.current ? 'page' : undefined} {@attach tab.current && reveal}>{tab.label}</a>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    max-width: 100%;
    overflow-x: auto;
  }
  a {
    color: var(--muted);
    font-weight: 500;
    white-space: nowrap;
    text-decoration: none;
    outline-offset: -2px;
  }
  a:hover,
  a[aria-current] {
    color: var(--text);
  }
  .line {
    gap: min(24px, 4vw);
    box-shadow: inset 0 -1px var(--border);
  }
  .line a {
    padding: 9px 1px;
  }
  .line a[aria-current] {
    box-shadow: inset 0 -2px var(--accent);
  }
  .segmented {
    width: fit-content;
    padding: 2px;
    border: 1px solid var(--border);
    border-radius: 8px;
    background: var(--subtle);
  }
  .segmented a {
    padding: 4px 11px;
    border-radius: var(--radius-small);
    font-size: var(--text-small);
  }
  .segmented a[aria-current] {
    background: var(--surface);
    box-shadow: 0 0 0 1px var(--border);
  }
</style>
