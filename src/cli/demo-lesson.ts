import type { Legwork, LiveInput, Recipe } from "../client/index.ts";
import { say } from "./terminal.ts";

const TASK = "Register {{first_name}} {{last_name}} as a new patient";

const keys = (...names: string[]): LiveInput[] => names.map((key) => ({ type: "key", key }));
const tabs = (count: number): LiveInput[] => keys(...Array<string>(count).fill("Tab"));
const typed = (text = ""): LiveInput[] => keys(...text);

/** A patient's columns under the names that the form's labels give them. */
export function asColumns(patient: Record<string, string>): Record<string, string> {
  const { firstName = "", lastName = "", dateOfBirth = "", medicalId = "", gender = "" } = patient;
  return { first_name: firstName, last_name: lastName, date_of_birth: dateOfBirth, medical_id: medicalId, gender };
}

/** Shows the intake form once. A script stands in for the person: it sends keys, as the console's live view would. */
export async function showIntake(legwork: Legwork, url: string, patient: Record<string, string>): Promise<Recipe> {
  await using session = await legwork.sessions.create();
  const { recording } = session;
  await recording.start({ url });
  await session.input([
    ...tabs(6),
    ...typed(`${patient.firstName}x`),
    ...keys("Backspace", "Tab"),
    ...typed(patient.lastName),
  ]);
  // The order of a date's parts is that of the machine's language, so keys would not do here.
  await session.act([{ type: "fill", target: { name: "Date of birth" }, value: patient.dateOfBirth ?? "" }]);
  await session.input([
    ...tabs(4),
    ...typed(patient.medicalId),
    ...keys("Tab", "Enter", "Tab"),
    ...typed(patient.gender),
  ]);
  await session.input([...tabs(5), ...keys("Enter")]);
  await recording.mark({ as: "proof", text: "Thank you" });
  const { steps } = await recording.get();
  for (const { text } of steps) say(`  ${text}`);
  return await recording.finish({ task: TASK });
}
