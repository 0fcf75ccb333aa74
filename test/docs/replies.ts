import { decide, type ModelCall, type Script } from "../support/scripted-model.ts";

/** What the scripted model answers to the manual's tasks that need one, by a phrase of the task. */
const DECISIONS: Record<string, object> = {
  "How many packs of": decide({ type: "done", result: 103, evidence: ["Amoxicillin"] }),
  "Look up the stock of Amoxicillin": decide({
    type: "done",
    result: { name: "Amoxicillin", stock: 103 },
    evidence: ["Amoxicillin"],
  }),
};

function decideFor({ user }: ModelCall): object {
  const known = Object.entries(DECISIONS).find(([phrase]) => user.includes(phrase));
  return known?.[1] ?? new Response("This task has no reply in test/docs/replies.ts.", { status: 400 });
}

export const script: Script = { decision: [decideFor], verdict: [{ ok: true, reason: "Scripted." }] };
