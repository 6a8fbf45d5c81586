<!-- @component A titled section. For one that shows an API answer, use Panel. -->
<script lang="ts" module>
  import type { Snippet } from 'svelte';

  export interface CardProps {
    title: string;
    hint?: string;
    /** Keeps the title for screen readers only. */
    hideTitle?: boolean;
    /** Lets the content reach the edges, as tables and stat grids do. */
    flush?: boolean;
    actions?: Snippet;
  }
</script>

<script lang="ts">
  let { title, hint, hideTitle, flush, actions, children }: CardProps & { children: Snippet } = $props();
</script>

<section class="card" aria-label={title}>
  {#if !hideTitle}
    <header class="row spread">
      <div>
        <h2>{title}</h2>
        {#if hint}<p class="small muted">{hint}</p>{/if}
      </div>
      {#if actions}<div class="row actions">{@render actions()}</div>{/if}
    </header>
  {/if}
  <div class={{ padded: !flush }}>{@render children()}</div>
</section>

<style>
  section {
    min-width: 0;
  }
  header {
    padding: 16px var(--inset) 12px;
  }
  .actions {
    min-width: 0;
  }
  .padded {
    padding: var(--inset);
  }
  header + .padded {
    padding-top: 4px;
  }
</style>
