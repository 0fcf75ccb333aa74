import type { Driver, Intent } from "../../browser/types.ts";
import type { Target } from "../../contract/actions.ts";
import type { RunContext } from "../context.ts";
import { StepFailure } from "../specialists/tool.ts";
import { expand } from "../steps/expand.ts";

/** The same run, with some of its driver's calls replaced. */
export function withDriver(run: RunContext, calls: Partial<Pick<Driver, "act" | "inspect">>): RunContext {
  // A prototype keeps `url` live, which a copy would not.
  return { ...run, driver: Object.assign(Object.create(run.driver), calls) };
}

/** The same run, with a check that may throw once a target is found and before anything is sent. */
export function vetted(run: RunContext, check: (intent: Intent) => void): RunContext {
  const { driver } = run;
  const act: Driver["act"] = (action, options) =>
    driver.act(action, {
      ...options,
      async beforeSend(intent) {
        check(intent);
        await options.beforeSend?.(intent);
      },
    });
  return withDriver(run, { act });
}

/** Whether the page has this target, found without touching it. */
export async function exists(run: RunContext, target: Target): Promise<boolean> {
  const found = new StepFailure("conflict", "Found.");
  const beforeSend = (): Promise<void> => Promise.reject(found);
  const options = { files: run.host.files, signal: run.host.signal, allowedDomains: run.allowedDomains, beforeSend };
  return run.driver.act({ type: "hover", target: expand(run, target), timeoutMs: 0 }, options).then(
    ({ result }) => result.ok || result.error.code !== "target_not_found",
    (error: unknown) => (error === found ? true : Promise.reject(error)),
  );
}
