import { groupBy } from './collections.ts';
import { MAX_DIFFERENCES_SHOWN, type Piece, type Verification } from './contracts/maintenance.ts';

/** Verifies one piece after another, and adds up what they find. The server, the command and the page all do it so. */
export async function verifyInPieces(
  pieces: Piece[],
  verify: (piece: Piece, index: number) => Promise<Verification>,
): Promise<Verification> {
  const checks = new Map<string, Verification['checks'][number]>();
  for (const [index, piece] of pieces.entries()) {
    for (const check of (await verify(piece, index)).checks) {
      const { differing_subjects = 0, differences = [] } = checks.get(check.name) ?? {};
      const bySubject = groupBy([...differences, ...check.differences], ({ subject }) => subject);
      checks.set(check.name, {
        ...check,
        differing_subjects: differing_subjects + check.differing_subjects,
        differences: [...bySubject.values()].slice(0, MAX_DIFFERENCES_SHOWN).flat(),
      });
    }
  }
  const all = [...checks.values()];
  return { is_consistent: all.every((check) => check.differing_subjects === 0), checks: all };
}
