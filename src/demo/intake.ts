import { Hono } from "hono";
import { html } from "hono/html";
import { type Html, page } from "./layout.ts";
import type { Recorder } from "./received.ts";

interface Field {
  name: string;
  label: string;
  type?: "date" | "tel" | "textarea";
  options?: string[];
  required?: boolean;
}

type Values = Record<string, string>;

const SECTIONS: { title: string; fields: Field[] }[] = [
  {
    title: "Personal details",
    fields: [
      { name: "firstName", label: "First name", required: true },
      { name: "lastName", label: "Last name", required: true },
      { name: "dateOfBirth", label: "Date of birth", type: "date", required: true },
      { name: "medicalId", label: "Medical ID", required: true },
    ],
  },
  {
    title: "Medical information",
    fields: [
      { name: "gender", label: "Gender", options: ["Female", "Male", "Other", "Prefer not to say"] },
      { name: "bloodType", label: "Blood type", options: ["A+", "A-", "B+", "B-", "AB+", "AB-", "O+", "O-"] },
      { name: "allergies", label: "Allergies", type: "textarea" },
      { name: "medications", label: "Current medications", type: "textarea" },
    ],
  },
  {
    title: "Emergency contact",
    fields: [
      { name: "contactName", label: "Contact name" },
      { name: "contactPhone", label: "Contact phone", type: "tel" },
    ],
  },
];
const FIELDS = SECTIONS.flatMap((section) => section.fields);

function problemWith({ name, label, required }: Field, value: string): string | undefined {
  if (required && !value.trim()) return `${label} is required.`;
  if (name === "medicalId" && !/^\d{6,10}$/.test(value)) return "A medical ID has 6 to 10 digits.";
  if (name === "dateOfBirth" && !(new Date(value) < new Date())) return "The date of birth must be in the past.";
  return undefined;
}

function control({ name, type, options, required }: Field, value: string, invalid: boolean): Html {
  const attributes = html`id="${name}" name="${name}" ${required && "required"}
    ${invalid && html`aria-invalid="true" aria-describedby="${name}-problem"`}`;
  if (type === "textarea") return html`<textarea ${attributes} rows="2">${value}</textarea>`;
  if (!options) return html`<input ${attributes} type="${type ?? "text"}" value="${value}" autocomplete="off">`;
  const choices = options.map((option) => html`<option ${option === value && "selected"}>${option}</option>`);
  return html`<select ${attributes}><option value="">Choose…</option>${choices}</select>`;
}

function fieldRow(field: Field, sent: Values | undefined): Html {
  const value = sent?.[field.name] ?? "";
  const problem = sent && problemWith(field, value);
  return html`<div>
    <label for="${field.name}">${field.label}</label>
    ${control(field, value, problem !== undefined)}
    ${problem && html`<p class="problem" id="${field.name}-problem" role="alert">${problem}</p>`}
  </div>`;
}

function intakeForm(sent?: Values): Html {
  const sections = SECTIONS.map(
    ({ title, fields }, index) => html`<section class="card">
      <h2><button type="button" aria-expanded="${String(index === 0)}" aria-controls="part-${index}">${title}</button></h2>
      <div class="fields" id="part-${index}" ${index > 0 && "hidden"}>${fields.map((field) => fieldRow(field, sent))}</div>
    </section>`,
  );
  return page(
    "Patient intake",
    "Tell us about yourself before your first visit.",
    html`<form method="post" action="/intake">${sections}<button>Submit</button></form>
    <script>
      for (const toggle of document.querySelectorAll("[aria-controls]")) {
        toggle.addEventListener("click", () => {
          const part = document.getElementById(toggle.getAttribute("aria-controls"));
          part.hidden = !part.hidden;
          toggle.setAttribute("aria-expanded", String(!part.hidden));
        });
      }
    </script>`,
  );
}

export function intakeRoutes(record: Recorder): Hono {
  let count = 0;
  return new Hono()
    .get("/intake", (c) => c.html(intakeForm()))
    .post("/intake", async (c) => {
      const form = await c.req.parseBody();
      const sent = Object.fromEntries(FIELDS.map(({ name }) => [name, String(form[name] ?? "")]));
      if (FIELDS.some((field) => problemWith(field, sent[field.name] ?? ""))) return c.html(intakeForm(sent), 422);
      record("intakes", sent);
      count += 1;
      return c.html(
        page(
          "Thank you",
          `We have registered ${sent.firstName} ${sent.lastName}.`,
          html`<div class="card padded">
            <p>Reference: <strong>INT-${1000 + count}</strong></p>
            <p>Please bring a photo ID to your first visit. <a href="/intake">Register another patient</a></p>
          </div>`,
        ),
      );
    });
}
