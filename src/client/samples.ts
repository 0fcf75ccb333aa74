// Tasks for the sample clinic, shared by `legwork demo` and the console's examples. None needs a model.

export const INTAKE_TASK = `Fill "First name" with {{firstName}}, fill "Last name" with {{lastName}}, \
fill "Date of birth" with {{dateOfBirth}}, fill "Medical ID" with {{medicalId}}, click "Medical information", \
select {{gender}} in "Gender", select {{bloodType}} in "Blood type", fill "Allergies" with {{allergies}}, \
fill "Current medications" with {{medications}}, click "Emergency contact", fill "Contact name" with {{contactName}}, \
fill "Contact phone" with {{contactPhone}}, click "Submit", then wait for "Thank you"`;

const PEOPLE = [
  ["Ana", "Female"],
  ["José", "Male"],
  ["Mei", "Female"],
  ["Kwame", "Male"],
  ["Zoë", "Female"],
  ["Noor", "Other"],
  ["Björn", "Male"],
];
const LAST_NAMES = ["Souza", "Müller", "Chen", "O'Brien", "Nowak", "Haddad", "Núñez", "Okafor", "Lindqvist"];

/** A made-up patient, the same for the same `index`. */
export function samplePatient(index: number): Record<string, string> {
  const pick = (choices: string[]): string => choices[index % choices.length] ?? "";
  const [firstName = "", gender = ""] = PEOPLE[index % PEOPLE.length] ?? [];
  return {
    firstName,
    lastName: pick(LAST_NAMES),
    dateOfBirth: new Date(Date.UTC(1988, 3, 12 + ((index * 977) % 9000))).toISOString().slice(0, 10),
    medicalId: String(70_411 + index * 13).padStart(8, "0"),
    gender,
    bloodType: pick(["O-", "A+", "B+", "AB-", "O+"]),
    allergies: pick(["Penicillin", "None known", "Peanuts, latex"]),
    medications: pick(["Loratadine 10 mg", "None", "Metformin 500 mg", "Ramipril 5 mg"]),
    contactName: `${pick(["Rui", "Eva", "Sam"])} ${pick(LAST_NAMES)}`,
    contactPhone: `555-01${String((42 + index) % 100).padStart(2, "0")}`,
  };
}
