-- The next run is worked out in core/ladder.ts alone.
DROP FUNCTION resumed_run_at;
DROP FUNCTION next_slot;
