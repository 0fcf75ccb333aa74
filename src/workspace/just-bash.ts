import { join } from "node:path";
import { describeSystem } from "./description.ts";
import { ENVIRONMENT, type Sandbox } from "./sandbox.ts";
import { supervise } from "./supervise.ts";

const INTERPRETER = join(import.meta.dir, "just-bash-process.ts");

/** An interpreter that starts no program and has only files in memory. It blocks, so it gets a process of its own. */
export function createJustBash(): Sandbox {
  return {
    name: "just-bash",
    description: describeSystem("An emulated bash with the common text tools, awk, sed and jq, and no other programs."),
    run(tree, command) {
      const env = JSON.stringify({ ...command.env, ...ENVIRONMENT });
      return supervise([process.execPath, "--no-env-file", INTERPRETER, env, `\n${command.script}`], tree, command);
    },
  };
}
