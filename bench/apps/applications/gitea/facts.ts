import { type Fact, factsOf } from "../application.ts";
import { list, REPOSITORY, request } from "./api.ts";

interface Issue {
  url: string;
  title: string;
  body: string;
  state: string;
  labels: { name: string }[];
  milestone: { title: string } | null;
  assignees: { login: string }[] | null;
}

const repository = `/repos/${REPOSITORY}`;

async function issueFacts(): Promise<Fact[]> {
  const issues = await list<Issue>(`${repository}/issues`, { state: "all" });
  const comments = await list<{ issue_url: string; body: string }>(`${repository}/issues/comments`);
  const numberIn = (url: string): string | undefined => url.split("/").at(-1);
  return issues.flatMap((issue) =>
    factsOf(`Gitea issue ${issue.title}`, {
      state: issue.state,
      body: issue.body,
      label: issue.labels.map(({ name }) => name),
      milestone: issue.milestone?.title,
      assignee: issue.assignees?.map(({ login }) => login),
      comment: comments.filter(({ issue_url }) => numberIn(issue_url) === numberIn(issue.url)).map(({ body }) => body),
    }),
  );
}

async function fileFacts(): Promise<Fact[]> {
  const response = await request("GET", `${repository}/git/trees/main?recursive=true`);
  const entries: { path: string; type: string }[] = (await response.json()).tree;
  const facts: Fact[] = [];
  for (const { path } of entries.filter(({ type }) => type === "blob")) {
    const text = await (await request("GET", `${repository}/raw/${path}`)).text();
    // An editor may end the file with a line break.
    facts.push([`Gitea file ${path}`, "text", text.trimEnd()]);
  }
  return facts;
}

async function commitFacts(): Promise<Fact[]> {
  const lean = { stat: "false", files: "false", verification: "false" };
  const commits = await list<{ commit: { message: string } }>(`${repository}/commits`, lean);
  return factsOf("Gitea branch main", { commit: commits.map(({ commit }) => commit.message.trim()) });
}

export async function facts(): Promise<Fact[]> {
  return [...(await issueFacts()), ...(await fileFacts()), ...(await commitFacts())];
}
