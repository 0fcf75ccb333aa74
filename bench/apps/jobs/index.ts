import { copyIssue } from "./copy-issue.ts";
import { giteaIssue } from "./gitea-issue.ts";
import { giteaLabel } from "./gitea-label.ts";
import { giteaYaml } from "./gitea-yaml.ts";
import { redmineAttach } from "./redmine-attach.ts";
import { redmineCsv } from "./redmine-csv.ts";
import { redmineIssue } from "./redmine-issue.ts";
import { redmineList } from "./redmine-list.ts";
import { redmineStatus } from "./redmine-status.ts";
import { wordpressPost } from "./wordpress-post.ts";
import { wordpressTrash } from "./wordpress-trash.ts";
import { wordpressUsers } from "./wordpress-users.ts";

export const jobs = [
  giteaIssue,
  giteaLabel,
  giteaYaml,
  redmineIssue,
  redmineStatus,
  redmineList,
  redmineCsv,
  redmineAttach,
  wordpressUsers,
  wordpressPost,
  wordpressTrash,
  copyIssue,
];
