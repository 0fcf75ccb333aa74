import { join } from "node:path";
import { run } from "../../../support/tools.ts";
import { type Fact, factsOf, folderOf } from "../application.ts";

const folder = folderOf("wordpress");
export const sitePath = join(folder, "site");
export const socketPath = join(folder, "mariadb.sock");
export const client = ["mariadb", "--no-defaults", `--socket=${socketPath}`];

/** The editor makes an `auto-draft` whenever it opens, so those are no writes of a job's. */
const POSTS = `
  SELECT JSON_OBJECT('title', post_title, 'status', post_status, 'content', post_content, 'tags', (
    SELECT GROUP_CONCAT(name) FROM wp_term_relationships
    JOIN wp_term_taxonomy USING (term_taxonomy_id) JOIN wp_terms USING (term_id)
    WHERE object_id = ID AND taxonomy = 'post_tag'))
  FROM wp_posts WHERE post_type = 'post' AND post_status != 'auto-draft'`;

const meta = (key: string): string => `(SELECT meta_value FROM wp_usermeta WHERE user_id = ID AND meta_key = '${key}')`;
const USERS = `
  SELECT JSON_OBJECT('login', user_login, 'email', user_email, 'first', ${meta("first_name")},
    'last', ${meta("last_name")}, 'capabilities', ${meta("wp_capabilities")})
  FROM wp_users`;

/** The statement must give one JSON object a row. */
export function query<Row>(sql: string): Row[] {
  const output = run([...client, "--skip-column-names", "--raw", "--execute", sql, "wordpress"]);
  const lines = output.split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

/** Runs PHP with WordPress loaded. The values are in `$argv`, from 1. */
function php(code: string, ...values: string[]): void {
  run(["php", "-r", `require 'wp-load.php'; ${code}`, "--", ...values], sitePath);
}

export function createPost(title: string, date: string): void {
  const fields = "'post_title' => $argv[1], 'post_date' => $argv[2], 'post_status' => 'publish', 'post_author' => 1";
  php(`wp_insert_post([${fields}]);`, title, date);
}

export function createUser(login: string, email: string): void {
  php("wp_create_user($argv[1], wp_generate_password(), $argv[2]);", login, email);
}

/** The editor then greets the administrator with its welcome guide again, and has its panels closed. */
export function forgetEditorPreferences(): void {
  php("update_user_meta(1, 'wp_persisted_preferences', ['_modified' => gmdate('c')]);");
}

export async function facts(): Promise<Fact[]> {
  const posts = query<{ title: string; status: string; content: string; tags: string | null }>(POSTS);
  const users = query<{ login: string; capabilities: string }>(USERS);
  return [
    ...posts.flatMap(({ title, status, content, tags }) => {
      const text = content.replace(/<[^>]*>/g, "").trim();
      return factsOf(`WordPress post ${title}`, { status, text, tag: tags?.split(",") });
    }),
    ...users.flatMap(({ login, capabilities, ...fields }) => {
      const role = capabilities.match(/"(\w+)"/)?.[1];
      return factsOf(`WordPress user ${login}`, { ...fields, role });
    }),
  ];
}
