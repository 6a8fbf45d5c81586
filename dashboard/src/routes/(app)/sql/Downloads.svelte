<!-- @component A button for each format in which `downloader` can give this answer. -->
<script lang="ts">
  import { sql } from '$lib/messages/sql';
  import Button from '$lib/ui/Button.svelte';
  import type { Answer } from './answer';
  import { FORMAT_LABELS, type Downloader, type Format } from './downloader.svelte';

  interface Props {
    downloader: Downloader;
    answer: Answer;
    views: string[];
    savedName?: string;
  }
  let { downloader, answer, views, savedName }: Props = $props();

  const { whole, action } = $derived(downloader);
  // An export is never cut short, and has no row of totals.
  const isLikeExport = $derived(!answer.result.truncated && !answer.result.totals);
  const formats: Format[] = $derived(
    whole
      ? ['parquet', 'csv', 'arrow', 'ndjson']
      : ['csv', 'xlsx', 'arrow', ...(isLikeExport ? (['parquet'] as const) : [])],
  );
</script>

<div class={{ row: whole }}>
  {#if whole}<span>{sql.allRows()}</span>{/if}
  {#each formats as format (format)}
    <Button
      variant={whole ? 'secondary' : 'quiet'}
      aria-label={(whole ? sql.downloadAll : sql.download)({ format: FORMAT_LABELS[format] })}
      busy={action.busy}
      onclick={() => downloader.start({ answer, format, views, savedName })}
    >
      ↓ {FORMAT_LABELS[format]}
    </Button>
  {/each}
</div>
