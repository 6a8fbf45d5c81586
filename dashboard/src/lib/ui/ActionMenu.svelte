<!-- @component A "…" button that opens a list of actions. -->
<script lang="ts" module>
  export interface MenuItem {
    label: string;
    select: () => unknown;
    danger?: boolean;
  }
</script>

<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import { DropdownMenu } from 'bits-ui';

  interface Props {
    label: string;
    items: MenuItem[];
    /** Disables the items, while an earlier choice is carried out. */
    busy: boolean;
    quiet?: boolean;
  }
  let { label, items, busy, quiet = false }: Props = $props();
</script>

<div class={{ quiet }}>
  <DropdownMenu.Root>
    <DropdownMenu.Trigger aria-label={label}><Ellipsis size={16} aria-hidden="true" /></DropdownMenu.Trigger>
    <DropdownMenu.Portal>
      <DropdownMenu.Content class="card action-menu" align="end" sideOffset={4} preventScroll={false}>
        {#each items as { label, select, danger } (label)}
          <DropdownMenu.Item class={danger ? 'danger' : undefined} disabled={busy} onSelect={() => select()}>
            {label}
          </DropdownMenu.Item>
        {/each}
      </DropdownMenu.Content>
    </DropdownMenu.Portal>
  </DropdownMenu.Root>
</div>

<style>
  div :global(button) {
    display: grid;
    place-items: center;
    width: 30px;
    height: 30px;
    padding: 0;
    border: 1px solid var(--border);
    border-radius: var(--radius-small);
    background: var(--surface);
    cursor: pointer;
  }
  .quiet :global(button:not(:hover)) {
    border-color: transparent;
    color: var(--muted);
  }
  :global {
    .card.action-menu {
      z-index: 10;
      min-width: 12rem;
      padding: 4px;
      outline: 0;
      box-shadow: var(--shadow-raised);
    }
    .action-menu [role='menuitem'] {
      padding: 6px 10px;
      border-radius: var(--radius-small);
      outline-offset: -2px;
      cursor: pointer;
    }
    .action-menu [data-highlighted] {
      background: var(--subtle);
    }
    .action-menu [data-disabled] {
      opacity: 0.5;
      cursor: progress;
    }
    .action-menu .danger {
      color: var(--bad);
    }
  }
</style>
