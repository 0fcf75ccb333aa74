import { createIssue, REPOSITORY, request } from "./api.ts";

export const COLLABORATORS = ["ines", "marek"];
const LABELS = ["bug", "documentation", "feature", "urgent"];
const MILESTONES = ["v1.0", "v1.1"];
const AREAS = ["Basket", "Payment", "Catalogue", "Wishlist", "Receipt"];
const FAULTS = ["loads slowly", "shows old prices", "is cut off on phones", "needs a translation", "has no tests"];

export async function seed(): Promise<void> {
  const repository = `/repos/${REPOSITORY}`;
  await request("POST", "/user/repos", { name: "shop", auto_init: true, readme: "Default" });
  for (const user of COLLABORATORS) {
    await request("PUT", `${repository}/collaborators/${user}`, { permission: "write" });
  }
  for (const name of LABELS) await request("POST", `${repository}/labels`, { name, color: "#2a6f97" });
  for (const title of MILESTONES) await request("POST", `${repository}/milestones`, { title });
  for (const area of AREAS) {
    for (const fault of FAULTS) await createIssue(`${area} ${fault}`, `A customer wrote in about the ${area} page.`);
  }
}
