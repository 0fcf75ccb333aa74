import { playAll } from "./play.ts";
import receipts from "./scenarios/receipts.ts";
import replayedReads from "./scenarios/replayed-reads.ts";
import replayedWrites from "./scenarios/replayed-writes.ts";
import successes from "./scenarios/successes.ts";
import unfinished from "./scenarios/unfinished.ts";

playAll(successes, unfinished, replayedReads, replayedWrites, receipts);
