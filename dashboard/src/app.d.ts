import type { Caller } from '$core/contracts/people';

declare global {
  namespace App {
    interface PageData {
      session?: Caller;
    }
  }
}
