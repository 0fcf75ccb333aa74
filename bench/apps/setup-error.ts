/** Something that the person at the keyboard must put right. Its message is one line. */
export class SetupError extends Error {}

export function requireProgram(program: string, advice: string): void {
  if (!Bun.which(program)) throw new SetupError(`${program} is missing: ${advice}`);
}

/** Runs a command's body. A `SetupError` is printed without a stack trace. */
export async function runCommand(body: () => Promise<void>): Promise<void> {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(error.message);
    process.exitCode = 2;
  }
}
