import { toast } from 'svelte-sonner';
import { confirm, type Question } from '$lib/ui/confirm.svelte';
import { describeError } from './describe-error';
import { refreshAll } from './resource.svelte';

interface Steps<Result> {
  confirm?: Question;
  call: () => Promise<Result>;
  /** The toast that follows success. */
  done?: (result: Result) => string;
}

/** Something the user does: confirm, call, toast. A form sets `inline` and shows `error` beside what was typed. */
export class Action {
  busy = $state(false);
  error = $state<string>();
  readonly #inline: boolean;

  constructor({ inline = false } = {}) {
    this.#inline = inline;
  }

  /** Resolves to whether it was done. */
  async run<Result>(steps: Steps<Result>): Promise<boolean> {
    if (this.busy || (steps.confirm && !(await confirm(steps.confirm)))) return false;
    this.busy = true;
    this.error = undefined;
    try {
      const result = await steps.call();
      if (steps.done) toast.success(steps.done(result));
      await refreshAll();
      return true;
    } catch (error) {
      this.error = describeError(error);
      if (!this.#inline) toast.error(this.error);
      return false;
    } finally {
      this.busy = false;
    }
  }
}
