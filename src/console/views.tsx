import type { ReactNode } from "react";
import { Route, Switch } from "wouter";
import { UsageView } from "./account/usage-view.tsx";
import { AuditView } from "./admin/audit-view.tsx";
import { KeyView } from "./admin/key-view.tsx";
import { KeysView } from "./admin/keys-view.tsx";
import { ServerView } from "./admin/server-view.tsx";
import { ChatView } from "./chat/chat-view.tsx";
import { ExtensionView } from "./extension/extension-view.tsx";
import { JobView } from "./jobs/job-view.tsx";
import { JobsView } from "./jobs/jobs-view.tsx";
import { NewJob } from "./jobs/new-job.tsx";
import { LoginsView } from "./logins/logins-view.tsx";
import { RecipeView } from "./recipes/recipe-view.tsx";
import { RecipesView } from "./recipes/recipes-view.tsx";
import { NewRun } from "./replay/new-run.tsx";
import { ReplayView } from "./replay/replay-view.tsx";
import { RunsView } from "./replay/runs-view.tsx";
import { NewSchedule } from "./schedules/new-schedule.tsx";
import { ScheduleView } from "./schedules/schedule-view.tsx";
import { SchedulesView } from "./schedules/schedules-view.tsx";
import { ShowStep } from "./teach/show-step.tsx";
import { TeachView } from "./teach/teach-view.tsx";
import { Empty } from "./ui/layout.tsx";
import { FromEarlier, FromRecipe } from "./work/prefilled.tsx";

export function Views(): ReactNode {
  return (
    <Switch>
      <Route path="/" component={ChatView} />
      <Route path="/teach" component={TeachView} />
      <Route path="/runs" component={RunsView} />
      <Route path="/runs/:id">{({ id }) => <ReplayView key={id} id={id} />}</Route>
      <Route path="/runs/:id/again">{({ id }) => <FromEarlier kind="runs" id={id} form={NewRun} />}</Route>
      <Route path="/runs/:id/show">{({ id }) => <ShowStep key={id} id={id} />}</Route>
      <Route path="/jobs" component={JobsView} />
      <Route path="/jobs/new">{() => <NewJob />}</Route>
      <Route path="/jobs/:id">{({ id }) => <JobView key={id} id={id} />}</Route>
      <Route path="/jobs/:id/again">{({ id }) => <FromEarlier kind="jobs" id={id} form={NewJob} />}</Route>
      <Route path="/recipes" component={RecipesView} />
      <Route path="/recipes/:id">{({ id }) => <RecipeView key={id} id={id} />}</Route>
      <Route path="/recipes/:id/run">{({ id }) => <FromRecipe id={id} form={NewRun} />}</Route>
      <Route path="/recipes/:id/job">{({ id }) => <FromRecipe id={id} form={NewJob} />}</Route>
      <Route path="/recipes/:id/schedule">{({ id }) => <FromRecipe id={id} form={NewSchedule} />}</Route>
      <Route path="/schedules" component={SchedulesView} />
      <Route path="/schedules/new">{() => <NewSchedule />}</Route>
      <Route path="/schedules/:id">{({ id }) => <ScheduleView key={id} id={id} />}</Route>
      <Route path="/logins" component={LoginsView} />
      <Route path="/extension" component={ExtensionView} />
      <Route path="/keys" component={KeysView} />
      <Route path="/keys/:id">{({ id }) => <KeyView key={id} id={id} />}</Route>
      <Route path="/usage" component={UsageView} />
      <Route path="/audit" component={AuditView} />
      <Route path="/server" component={ServerView} />
      <Route>
        <Empty icon="alert" title="There is no such page" />
      </Route>
    </Switch>
  );
}
