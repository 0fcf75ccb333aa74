import { LegworkError } from "../../base/errors.ts";
import type { StepAction } from "../../contract/runs.ts";
import type { RunContext } from "../context.ts";
import type { RunOutcome } from "../host.ts";
import { shorten } from "../text.ts";
import { actionsOf, Malformed } from "./calls.ts";
import { Chat } from "./chat.ts";
import { firstMessage, type Note, nextMessage } from "./messages.ts";
import { type AgentBlock, withoutMarkers } from "./protocol.ts";
import { openTools, type Tools } from "./tools.ts";

/** Replies in a row of which nothing could be run. */
const MAX_IDLE_REPLIES = 5;
const MAX_THOUGHT_LENGTH = 2000;

const correction = (fault: string): Note => ({
  heading: "Error: that block is malformed, and nothing in it was run.",
  text: `${fault} Send it again, corrected, in the form that my first message gave.`,
});

/** Parses all of a block's calls, so that none runs if one is malformed. */
function stepsOf(
  block: AgentBlock,
): { id: string; calls: { tool: string; actions: StepAction[] }[] } | { fault: string } {
  if ("fault" in block) return block;
  try {
    return { id: block.id, calls: block.calls.map((call) => ({ tool: call.tool, actions: actionsOf(call) })) };
  } catch (error) {
    if (error instanceof Malformed) return { fault: error.message };
    throw error;
  }
}

/** Runs a block, unless its id is among `ran`. */
async function answer(block: AgentBlock, ran: Set<string>, tools: Tools): Promise<Note[]> {
  const steps = stepsOf(block);
  if ("fault" in steps) return [correction(steps.fault)];
  const { id, calls } = steps;
  if (calls.length === 0) return [];
  if (ran.has(id))
    return [{ heading: `MSGID ${id} has run already, and was not run again.`, text: "Give new calls a new MSGID." }];
  ran.add(id);
  const notes: Note[] = [];
  for (const { tool, actions } of calls)
    notes.push({ heading: `Result of MSGID ${id}, ${tool}:`, text: await tools.call(tool, actions) });
  return notes;
}

/** The reply as the run's result, or why it cannot be that. */
async function resultOf(run: RunContext, text: string): Promise<{ result: unknown } | { fault: string }> {
  if (!run.request.schema) return { result: text };
  let result: unknown = text;
  try {
    result = JSON.parse(text.match(/[[{].*[\]}]/s)?.[0] ?? text);
  } catch {
    // The schema may ask for plain text.
  }
  const fault = await run.misfit(result);
  return fault ? { fault } : { result };
}

/** Bridge mode: the open chat page acts as the model. Its last reply is the result, unverified. */
export async function workThroughChat(run: RunContext): Promise<RunOutcome> {
  const chat = new Chat(run);
  await chat.open();
  await using tools = openTools(run);
  const ran = new Set<string>();
  let message = firstMessage(run, chat.room);

  for (let idleReplies = 0; ; ) {
    await chat.send(message);
    const ranBefore = ran.size;
    const notes: Note[] = [];
    let reply = await chat.reply();
    run.host.emit("thought", { text: shorten(reply.text, MAX_THOUGHT_LENGTH) });
    // A reply that had only paused goes on while its first blocks run.
    for (let answered = 0; ; reply = await chat.reply()) {
      for (const block of reply.blocks.slice(answered)) notes.push(...(await answer(block, ran, tools)));
      answered = reply.blocks.length;
      if (!(await chat.hasGrown(reply))) break;
    }

    if (notes.length === 0) {
      const ending = await resultOf(run, withoutMarkers(reply.text));
      if ("result" in ending) return { ...ending, verified: "model", evidence: [], error: null };
      notes.push({ heading: "Error: the answer does not fit the schema.", text: `${ending.fault}. Send JSON alone.` });
    }
    idleReplies = ran.size > ranBefore ? 0 : idleReplies + 1;
    if (idleReplies === MAX_IDLE_REPLIES) {
      const last = `${notes[0]?.heading} ${notes[0]?.text}`;
      throw new LegworkError(
        "model_failed",
        `${idleReplies} replies in a row could not be used. The last got: ${last}`,
      );
    }
    message = nextMessage(notes, chat.room);
  }
}
