<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';

  interface Props extends HTMLButtonAttributes {
    variant?: 'primary' | 'secondary' | 'quiet' | 'danger';
    /** Makes it a link. */
    href?: string;
    download?: string | true;
    busy?: boolean;
  }
  let { variant = 'secondary', href, download, busy = false, disabled, children, ...rest }: Props = $props();
</script>

{#if href}
  <a class="button {variant}" {href} download={download === true ? '' : download}>{@render children?.()}</a>
{:else}
  <button type="button" {...rest} class="button {variant}" disabled={disabled || busy} aria-busy={busy}>
    {@render children?.()}
  </button>
{/if}

<style>
  .button {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 6px;
    min-height: 34px;
    padding: 0 12px;
    border: 1px solid transparent;
    border-radius: var(--radius-small);
    background: none;
    color: var(--text);
    font-weight: 500;
    white-space: nowrap;
    text-decoration: none;
    cursor: pointer;
  }
  .primary {
    background: var(--accent);
    color: var(--on-accent);
  }
  .danger {
    background: var(--bad);
    color: var(--on-accent);
  }
  .secondary {
    border-color: var(--border-strong);
    background: var(--surface);
  }
  .quiet {
    padding: 0 8px;
    color: var(--muted);
  }
  :is(.primary, .danger):hover {
    filter: brightness(1.08);
  }
  :is(.secondary, .quiet):hover {
    background: var(--subtle);
  }
  .button:disabled {
    opacity: 0.5;
    cursor: not-allowed;
  }
  .button[aria-busy='true'] {
    cursor: progress;
  }
</style>
