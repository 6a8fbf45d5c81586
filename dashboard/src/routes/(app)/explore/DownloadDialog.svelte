<script lang="ts">
  import { untrack } from 'svelte';
  import type { ExploreRequest } from '$core/contracts/explore';
  import type { SpreadsheetFormat } from '$core/contracts/exports';
  import { EXPLORE_LIMITS, EXPLORE_MEASURES } from '$core/figures';
  import { api } from '$lib/api/client';
  import { INTERVAL_DIMENSIONS, pivotDimensions, requestOf, sortOf, type Scope } from '$lib/explore/scope';
  import { RANKED_DIMENSIONS } from '$lib/explore/view';
  import { locale } from '$lib/i18n/locale';
  import { dimensionNames, explore, intervals } from '$lib/messages/explore';
  import { saveFile } from '$lib/save-file';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Select from '$lib/ui/Select.svelte';

  const PARTS = ['time', ...RANKED_DIMENSIONS, 'pivot'] as const;
  type Part = (typeof PARTS)[number];

  let { scope, onclose }: { scope: Scope; onclose: () => void } = $props();

  let part = $state<Part>(untrack(() => (scope.tab === 'pivot' ? 'pivot' : (scope.expanded ?? 'time'))));
  let format = $state<SpreadsheetFormat>('xlsx');

  function nameOf(one: Part): string {
    if (one === 'pivot') return explore.downloadPivot();
    return one === 'time' ? intervals[scope.interval]() : dimensionNames[one]();
  }

  function request(): ExploreRequest {
    if (part === 'time') return requestOf(scope, EXPLORE_MEASURES, INTERVAL_DIMENSIONS[scope.interval]);
    if (part === 'pivot') return requestOf(scope, EXPLORE_MEASURES, pivotDimensions(scope));
    return { ...requestOf(scope, EXPLORE_MEASURES, [part]), sort: sortOf(scope) };
  }

  async function save() {
    const file = await api.postForFile('/explore:export', {
      query: { format, language: locale.current },
      body: request(),
    });
    const { from, to } = scope.range;
    saveFile(file, `${explore.downloadName({ part: nameOf(part), from, to })}.${format}`);
  }
</script>

<FormDialog title={explore.download()} verb={explore.download()} {save} {onclose}>
  <Select
    label={explore.downloadBy()}
    bind:value={part}
    values={PARTS}
    name={nameOf}
    hint={explore.downloadHint({ max: EXPLORE_LIMITS.rows })}
  />
  <Select
    label={explore.format()}
    bind:value={format}
    values={['xlsx', 'csv'] as const}
    name={(one) => (one === 'csv' ? 'CSV' : 'Excel')}
  />
</FormDialog>
