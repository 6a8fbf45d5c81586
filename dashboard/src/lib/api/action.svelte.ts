import { toast } from 'svelte-sonner';
import { confirm, type Question } from '$lib/ui/confirm.svelte';
import { describeError } from './describe-error';
import { refreshAll } from './resource.svelte';

/** A function may consult the server first, and give no question when there is nothing to ask. */
export type Asking = Question | (() => Promise<Question | undefined>);

interface Steps<Result> {
  confirm?: Asking;
  call: () => Promise<Result>;
  /** The toast that follows success. */
  done?: (result: Result) => string;
}

/** Something the user does: confirm, call, toast. A form sets `inline` and shows `error` beside what was typed. */
export class Action {
  /** Lasts until the page has reloaded. `run` does nothing meanwhile, so disable every control that calls it. */
  busy = $state(false);
  error = $state<string>();
  readonly #inline: boolean;

  constructor({ inline = false } = {}) {
    this.#inline = inline;
  }

  /** Resolves to whether it was done. */
  async run<Result>(steps: Steps<Result>): Promise<boolean> {
    this.error = undefined;
    // Checked twice, since a second click may come while the first is being asked about.
    if (this.busy || (steps.confirm && !(await this.#ask(steps.confirm))) || this.busy) return false;
    this.busy = true;
    try {
      const result = await steps.call();
      if (steps.done) toast.success(steps.done(result));
      await refreshAll();
      return true;
    } catch (error) {
      return this.#fail(error);
    } finally {
      this.busy = false;
    }
  }

  async #ask(asking: Asking): Promise<boolean> {
    try {
      const question = typeof asking === 'function' ? await asking() : asking;
      return !question || (await confirm(question));
    } catch (error) {
      return this.#fail(error);
    }
  }

  #fail(error: unknown): false {
    this.error = describeError(error);
    if (!this.#inline) toast.error(this.error);
    return false;
  }
}
