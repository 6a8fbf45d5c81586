<!-- @component Why a maintenance job fails, with the store's own words for whoever must mend it. -->
<script lang="ts">
  import type { JobFailure } from '$core/contracts/maintenance';
  import { formatTime } from '$lib/i18n/format';
  import { jobFailures } from '$lib/messages/monitoring';
  import Notice from '$lib/ui/Notice.svelte';

  let { job, failure }: { job: keyof typeof jobFailures; failure: JobFailure } = $props();
</script>

<Notice tone="bad">
  {jobFailures[job]({ count: failure.attempt_count, time: formatTime(failure.failing_since) })}
  <samp class="small">{failure.message}</samp>
</Notice>

<style>
  samp {
    display: block;
    margin-top: 6px;
    overflow-wrap: anywhere;
  }
</style>
