<!-- @component The ways from a saved query to an alert and to a digest. -->
<script lang="ts">
  import { subscriptions } from '$lib/messages/subscriptions';
  import Button from '$lib/ui/Button.svelte';

  let { saved_query_id }: { saved_query_id: string } = $props();
  const pathTo = (kind: string) => `/alerts?${new URLSearchParams({ new: kind, saved_query_id })}`;
</script>

<Button variant="quiet" href={pathTo('alert')}>{subscriptions.alertOnQuery()}</Button>
<Button variant="quiet" href={pathTo('digest')}>{subscriptions.digestOfQuery()}</Button>
