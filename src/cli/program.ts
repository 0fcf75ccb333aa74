import { Command, InvalidArgumentError, Option } from "commander";
import { messageOf } from "../base/errors.ts";
import { backup, restore } from "./backup.ts";
import { demo } from "./demo.ts";
import { doctor } from "./doctor.ts";
import { job } from "./job.ts";
import { mark } from "./mark.ts";
import { mcp } from "./mcp.ts";
import type { Product } from "./product.ts";
import { record } from "./record.ts";
import { retry } from "./retry.ts";
import { ROTATION_HELP, rotateSecret } from "./rotate-secret.ts";
import { run } from "./run.ts";
import { serve } from "./serve.ts";
import { paint, printable, say } from "./terminal.ts";

function addVar(pair: string, vars: Record<string, string> = {}): Record<string, string> {
  const at = pair.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("Write it as name=value.");
  return { ...vars, [pair.slice(0, at)]: pair.slice(at + 1) };
}

const addValue = (path: string, paths: string[] = []): string[] => [...paths, path];

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

const addNumber = (text: string, numbers: number[] = []): number[] => [...numbers, wholeNumber(text)];

const headed = (): Option => new Option("--headed", "work in a visible window").conflicts(["server", "attach"]);

const withConnection = (command: Command): Command =>
  command
    .option("--server <url>", "use a running server, with the key in LEGWORK_API_KEY")
    .addOption(headed())
    .addOption(
      new Option("--attach <url>", "work in your own Chrome, at its debugging address").conflicts([
        "server",
        "profile",
      ]),
    );

const withTask = (command: Command): Command =>
  withConnection(
    command
      .argument("[task]", "what to do, in plain language")
      .option("--url <url>", "where to start")
      .option("--var <name=value>", "a value for {{name}}; repeat for more", addVar)
      .option("--schema <file>", "a JSON Schema that the result must fit")
      .option("--file <path>", "a file that the task may upload; repeat for more", addValue)
      .option("--profile <name>", "start from this saved login, and save it afterwards")
      .addOption(new Option("--mode <mode>", "how the model sees and acts").choices(["auto", "vision", "bridge"]))
      .option("--workspace", "offer the sandboxed terminal and files (needs WORKSPACE=on)")
      .option("--confirm-url <url>", "read the record back from this page afterwards")
      .option("--confirm-shows <text>", "text that one record there must show; repeat for more", addValue)
      .option("--confirm-task <steps>", "literal steps to take on that page first")
      .option("--confirm-once", "fail if several records show it")
      .option("--sign-in-url <url>", "where to sign in first, and again when the site asks")
      .option("--sign-in-task <task>", "how to sign in there, with the secrets in --with")
      .option("--sign-in-recipe <id>", "a recipe that signs in, in place of those two")
      .option("--dry-run", "stop before anything is sent, and show the filled form")
      .option("--forbid <what>", "submit or download; repeat for both", addValue)
      .option("--with <file>", "JSON with any other fields of a run, such as secrets and limits")
      .option("--downloads <folder>", "where downloaded files go", "downloads"),
  );

function createProgram(product: Product): Command {
  const program = new Command("legwork")
    .description("A browser agent that you host: give it a task in plain language, get a checked result.")
    .version(product.version)
    .showHelpAfterError("Add --help for usage.");
  program
    .command("serve")
    .description("start the server; its settings come from the environment and .env")
    .action(() => serve(product));
  withTask(program.command("run"))
    .description("do one task: progress on stderr, the result on stdout, exit 1 on failure")
    .addOption(new Option("--approve <what>", "ask before these steps").choices(["never", "submits", "all"]))
    .option("--tab <text>", "with --attach: work in the open tab whose address or title holds this")
    .option("--json", "print the whole run as JSON")
    .addOption(new Option("--csv", "print the result's rows as CSV").conflicts("json"))
    .option("--out <file>", "write the result to a file: its rows as CSV if the name ends in .csv")
    .action((task, flags) => run(product, task, flags));
  withTask(program.command("job"))
    .description("do one task for each row of a file, and write the results file")
    .requiredOption("--items <file>", "the rows: .xlsx, CSV, TSV, JSON or JSON Lines")
    .option("--out <file>", "the results, .csv, .xlsx or .jsonl (default: ITEMS.results.csv, or .xlsx for a workbook)")
    .option("--sheet <name>", "which sheet of a workbook")
    .option("--encoding <name>", "of a text file that is not Unicode, such as windows-1250")
    .option("--column <name=header>", "the column that holds {{name}}; repeat for more", addVar)
    .option("--resend", "if the rows are a job's results: also those that succeeded or may have arrived")
    .option("--preview", "print how the rows would be read, and start nothing")
    .option("--concurrency <n>", "rows at once (default: 4)", wholeNumber)
    .option("--retries <n>", "more tries for a row that failed before it was submitted", wholeNumber)
    .option("--max-failures <n>", "stop after so many failures in a row (default: 5)", wholeNumber)
    .option("--per-minute <n>", "start at most so many rows in a minute", wholeNumber)
    .option("--no-isolate", "let rows share cookies and storage")
    .addOption(new Option("--date-order <order>", "how a date field reads 03/04/2026").choices(["dmy", "mdy"]))
    .option("--json", "print the job as JSON, in place of the results' path")
    .action((task, flags) => job(product, task, flags));
  withConnection(program.command("retry <job>"))
    .description("run again the rows of a job that did not succeed, and write the results file")
    .option("--item <index>", "only the row with this index in the results; repeat for more", addNumber)
    .option("--var <name=value>", "a mended value for those rows; repeat for more", addVar)
    .option("--force", "also rows that may have arrived: those given with --item, or else all")
    .option("--with <file>", "JSON with the fields of a retry, such as items and secrets")
    .option("--out <file>", "the results, .csv, .xlsx or .jsonl (default: JOB.results.csv)")
    .option("--downloads <folder>", "where downloaded files go", "downloads")
    .option("--json", "print the job as JSON, in place of the results' path")
    .action((id, flags) => retry(product, id, flags));
  program
    .command("record")
    .description("do a task once by hand in a window, and keep it as a recipe; needs no key")
    .argument("[task]", "what the recipe does; asked for at the end if it is left out")
    .option("--url <url>", "where to start")
    .option("--var <name=value>", "a var, with the value that you will enter; repeat for more", addVar)
    .option("--profile <name>", "start from this saved login, and save it afterwards")
    .addOption(
      new Option("--attach <url>", "record in your own Chrome, at its debugging address").conflicts([
        "profile",
        "import",
      ]),
    )
    .option("--tab <text>", "with --attach: record in the open tab whose address or title holds this")
    .option("--import <file>", "make the recipe of a JSON file from the Recorder of Chrome's DevTools")
    .option("--server <url>", "with --import: keep it on a running server, with the key in LEGWORK_API_KEY")
    .option("--json", "print the recipe as JSON, in place of its id")
    .action((task, flags) => record(product, task, flags));
  withConnection(program.command("mark <job>"))
    .description("say whether rows that may have arrived did, having looked on the site")
    .requiredOption("--item <index>", "the row with this index in the results; repeat for more", addNumber)
    .addOption(new Option("--arrived <answer>", "whether the site has it").choices(["yes", "no"]).makeOptionMandatory())
    .action((id, flags) => mark(product, id, flags));
  withConnection(program.command("mcp"))
    .description("give an MCP client a browser, over stdio")
    .action((flags) => mcp(product, flags));
  program
    .command("demo")
    .description("do real tasks on a sample site; needs no key")
    .addOption(headed())
    .action((flags) => demo(product, flags));
  program
    .command("doctor")
    .description("check Chrome and the database, and try a small task with each model")
    .action(() => doctor(product));
  program
    .command("backup <folder>")
    .description("copy the database, files and secret to a new folder; the server may be running")
    .action((folder) => backup(product, folder));
  program
    .command("restore <folder>")
    .description("fill an empty DATA_DIR from a backup, with its unfinished work paused")
    .action((folder) => restore(product, folder));
  program
    .command("rotate-secret")
    .description("encrypt the stored data under a new LEGWORK_SECRET; stop the server first")
    .option("--lost", "the old secret is lost: discard what only it opens, and go on with the present one")
    .addHelpText("after", ROTATION_HELP)
    .action((flags) => rotateSecret(product, flags));
  return program;
}

/** Runs the command in `argv`. A failure is one line on stderr and exit code 1. */
export async function runCli(product: Product, argv: string[]): Promise<void> {
  try {
    await createProgram(product).parseAsync(argv);
  } catch (error) {
    const first = error instanceof SuppressedError ? error.suppressed : error;
    say(`${paint("red", "error:")} ${printable(messageOf(first))}`);
    process.exitCode = 1;
  }
}
