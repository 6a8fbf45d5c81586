export interface Question {
  title: string;
  /** What will happen. */
  effect: string;
  /** A consequence that the reader would not expect. */
  warning?: string | null;
  /** Something more that may be done, with a box to tick. */
  option?: { label: string; onchange: (isTicked: boolean) => void };
  /** The confirming button's label: a verb, not "OK". */
  verb: string;
  danger?: boolean;
}

export const confirmation = $state<{ open?: Question & { answer: (confirmed: boolean) => void } }>({});

/** Asks in the one ConfirmDialog of the root layout. */
export function confirm(question: Question): Promise<boolean> {
  confirmation.open?.answer(false);
  return new Promise((resolve) => {
    confirmation.open = {
      ...question,
      answer(confirmed) {
        confirmation.open = undefined;
        resolve(confirmed);
      },
    };
  });
}
