<script lang="ts">
  import { businessDayOf } from '$core/calendar';
  import type { LibraryFormat } from '$core/contracts/library';
  import { api, loadFile } from '$lib/api/client';
  import { addRefusals } from '$lib/api/describe-error';
  import { exportRefusals, library, libraryFormats } from '$lib/messages/library';
  import { saveFile } from '$lib/save-file';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Select from '$lib/ui/Select.svelte';
  import { getParam } from '$lib/url-state';
  import { getFilters, getOrdering } from './view';

  const FORMATS = Object.keys(libraryFormats) as LibraryFormat[];
  // The page can word a refusal, but holds the whole file. A larger one is left to the browser, which streams it to disk.
  const MOST_IN_PAGE = 50_000;

  addRefusals(exportRefusals);

  let { count, onclose }: { count: number; onclose: () => void } = $props();
  let format = $state<LibraryFormat>('csv');
  let keepsOrder = $state(getParam('sort') !== undefined);

  async function save() {
    const query = { ...getFilters(), ...(keepsOrder ? getOrdering() : {}), format };
    const href = api.endpoint('/library:export', { query });
    if (count > MOST_IN_PAGE) Object.assign(document.createElement('a'), { href, download: '' }).click();
    else saveFile(await loadFile(href), `library-${businessDayOf(Date.now())}.${format}`);
  }
</script>

<FormDialog title={library.exportTitle({ count })} verb={library.download()} {save} {onclose}>
  <p class="muted">{library.exportHint()}</p>
  <Select label={library.format()} values={FORMATS} name={(one) => libraryFormats[one]()} bind:value={format} />
  <label><input type="checkbox" bind:checked={keepsOrder} /> {library.inOrder()}</label>
</FormDialog>
