import type { NavigationTarget } from '@sveltejs/kit';
import { tick } from 'svelte';
import { beforeNavigate, goto } from '$app/navigation';
import { packageText } from '$lib/messages/package';
import { confirm } from '$lib/ui/confirm.svelte';

interface Unsaved {
  /** Whether going there would lose something that was typed. */
  wouldLose: (to: NavigationTarget | null) => boolean;
  effect: () => string;
  discard: () => void;
}

/** Asks before unsaved input is left behind, for as long as the calling component is mounted. */
export function guardLeaving({ wouldLose, effect, discard }: Unsaved): void {
  // A `goto` follows a deletion, a sign-out or the answer below. On closing the page, the browser asks.
  beforeNavigate(async ({ type, to, willUnload, cancel }) => {
    if (type === 'goto' || !wouldLose(to)) return;
    cancel();
    if (!to || type === 'leave') return;
    // Otherwise this same navigation could dismiss the question.
    await tick();
    const question = { title: packageText.leaveQuestion(), effect: effect(), verb: packageText.leave() };
    if (!(await confirm({ ...question, danger: true }))) return;
    discard();
    if (willUnload) location.assign(to.url);
    else await goto(to.url);
  });
}
