<!-- @component The account's menu, which starts open: it is loaded by the first press of its button. -->
<script lang="ts" module>
  export interface AccountProps {
    name: string;
    detail: string;
    signOut: () => Promise<unknown>;
    /** Further items. `reloads` is for an address that the server answers, and not the app. */
    links?: { href: string; label: string; reloads?: boolean }[];
  }
</script>

<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { DropdownMenu } from 'bits-ui';
  import { goto } from '$app/navigation';
  import { Action } from '$lib/api/action.svelte';
  import { shell, themes } from '$lib/messages/shell';
  import { theme, THEMES } from './theme';

  let { name, detail, signOut, links = [] }: AccountProps = $props();

  let open = $state(false);
  let trigger = $state<HTMLElement | null>(null);
  // The menu gives the focus back to what had it, and the button that was pressed is gone.
  $effect(() => {
    trigger?.focus();
    open = true;
  });

  const action = new Action();
  const leave = () => action.run({ call: () => signOut().then(() => goto('/sign-in', { invalidateAll: true })) });
</script>

<DropdownMenu.Root bind:open>
  <DropdownMenu.Trigger bind:ref={trigger} class="avatar" aria-label={shell.userMenu()}>
    {[...name][0]}
  </DropdownMenu.Trigger>
  <DropdownMenu.Content class="card menu" align="end" sideOffset={8} preventScroll={false}>
    <div class="who">
      <p><strong>{name}</strong></p>
      <p class="small muted">{detail}</p>
    </div>
    <DropdownMenu.Separator class="separator" />
    <DropdownMenu.RadioGroup value={theme.current} aria-label={shell.theme()}>
      {#each THEMES as value (value)}
        <DropdownMenu.RadioItem {value} class="item" onSelect={() => (theme.current = value)}>
          {themes[value]()}
          {#if theme.current === value}<Check size={15} aria-hidden="true" />{/if}
        </DropdownMenu.RadioItem>
      {/each}
    </DropdownMenu.RadioGroup>
    <DropdownMenu.Separator class="separator" />
    {#each links as { href, label, reloads } (href)}
      <DropdownMenu.Item class="item">
        {#snippet child({ props })}<a {...props} {href} data-sveltekit-reload={reloads}>{label}</a>{/snippet}
      </DropdownMenu.Item>
    {/each}
    <DropdownMenu.Item class="item" onSelect={leave}>{shell.signOut()}</DropdownMenu.Item>
  </DropdownMenu.Content>
</DropdownMenu.Root>

<style>
  .who {
    padding: 6px 10px;
  }
</style>
