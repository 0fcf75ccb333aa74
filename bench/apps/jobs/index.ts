import { copyIssue } from "./copy-issue.ts";
import { giteaClose } from "./gitea-close.ts";
import { giteaIssue } from "./gitea-issue.ts";
import { giteaLabel } from "./gitea-label.ts";
import { giteaList } from "./gitea-list.ts";
import { giteaYaml } from "./gitea-yaml.ts";
import { redmineAttach } from "./redmine-attach.ts";
import { redmineCsv } from "./redmine-csv.ts";
import { redmineEach } from "./redmine-each.ts";
import { redmineIssue } from "./redmine-issue.ts";
import { redmineList } from "./redmine-list.ts";
import { redmineRead } from "./redmine-read.ts";
import { redmineSoonest } from "./redmine-soonest.ts";
import { redmineStatus } from "./redmine-status.ts";
import { redmineTime } from "./redmine-time.ts";
import { wordpressPost } from "./wordpress-post.ts";
import { wordpressRole } from "./wordpress-role.ts";
import { wordpressTag } from "./wordpress-tag.ts";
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
  giteaClose,
  giteaList,
  redmineTime,
  redmineEach,
  redmineSoonest,
  redmineRead,
  wordpressTag,
  wordpressRole,
];
