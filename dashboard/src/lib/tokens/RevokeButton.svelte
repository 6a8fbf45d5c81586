<script lang="ts">
  import { Action } from '$lib/api/action.svelte';
  import { tokens } from '$lib/messages/admin';
  import Button from '$lib/ui/Button.svelte';

  let { name, call }: { name: string; call: () => Promise<unknown> } = $props();
  const action = new Action();

  function revoke() {
    // The row is gone by the time that the toast shows.
    const named = { name };
    return action.run({
      confirm: { title: tokens.revokeTitle(named), effect: tokens.revokeEffect(), verb: tokens.revoke(), danger: true },
      call,
      done: () => tokens.revokeDone(named),
    });
  }
</script>

<Button variant="quiet" busy={action.busy} onclick={revoke}>{tokens.revoke()}</Button>
