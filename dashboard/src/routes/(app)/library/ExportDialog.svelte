<!-- @component The browser downloads the file itself, so an export of millions never passes through the page. -->
<script lang="ts">
  import type { LibraryFormat } from '$core/contracts/library';
  import { api } from '$lib/api/client';
  import { library, libraryFormats } from '$lib/messages/library';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Select from '$lib/ui/Select.svelte';
  import { getParam } from '$lib/url-state';
  import { getFilters, getOrdering } from './view';

  const FORMATS = Object.keys(libraryFormats) as LibraryFormat[];

  let { count, onclose }: { count: number; onclose: () => void } = $props();
  let format = $state<LibraryFormat>('csv');
  let keepsOrder = $state(getParam('sort') !== undefined);

  async function save() {
    const query = { ...getFilters(), ...(keepsOrder ? getOrdering() : {}), format };
    Object.assign(document.createElement('a'), {
      href: api.endpoint('/library:export', { query }),
      download: '',
    }).click();
  }
</script>

<FormDialog title={library.exportTitle({ count })} verb={library.download()} {save} {onclose}>
  <p class="muted">{library.exportHint()}</p>
  <Select label={library.format()} values={FORMATS} name={(one) => libraryFormats[one]()} bind:value={format} />
  <label><input type="checkbox" bind:checked={keepsOrder} /> {library.inOrder()}</label>
</FormDialog>
