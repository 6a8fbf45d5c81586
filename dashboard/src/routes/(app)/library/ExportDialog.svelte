<script lang="ts">
  import type { LibraryFormat } from '$core/contracts/library';
  import { api } from '$lib/api/client';
  import { addRefusals } from '$lib/api/describe-error';
  import { exportRefusals, library, libraryFormats } from '$lib/messages/library';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Select from '$lib/ui/Select.svelte';
  import { getParam } from '$lib/url-state';
  import { getFilters, getOrdering } from './view';

  const FORMATS = Object.keys(libraryFormats) as LibraryFormat[];

  addRefusals(exportRefusals);

  let { count, onclose }: { count: number; onclose: () => void } = $props();
  let format = $state<LibraryFormat>('csv');
  let keepsOrder = $state(getParam('sort') !== undefined);

  // The browser streams a download to disk, and does not say why one was refused. So the server is asked first.
  async function save() {
    const query = { ...getFilters(), ...(keepsOrder ? getOrdering() : {}), format };
    await api.get('/library:export', { query: { ...query, dry_run: 'true' } });
    const href = api.endpoint('/library:export', { query });
    Object.assign(document.createElement('a'), { href, download: '' }).click();
  }
</script>

<FormDialog title={library.exportTitle({ count })} verb={library.download()} {save} {onclose}>
  <p class="muted">{library.exportHint()}</p>
  <Select label={library.format()} values={FORMATS} name={(one) => libraryFormats[one]()} bind:value={format} />
  <label><input type="checkbox" bind:checked={keepsOrder} /> {library.inOrder()}</label>
</FormDialog>
